"""Runs what `call` asks for, in the command's own process or in a session."""

import json
import sys

from arc_core.errors import InvalidArguments
from arc_server.app import application
from arc_server.browsers.backends import END_WITH_THE_SERVER
from arc_server.config import Config
from arc_server.formats.json import Reply
from arc_server.formats.text import TextFormat
from arc_server.frontends.cli.carry_over import carried_over
from arc_server.frontends.shell.client import FAILED, MISUSED, Printout, Request
from arc_server.pipeline.pipeline import Pipeline, UnknownTool

_NOTHING_LASTS = (
    "This browser and its tabs end with the call. For several steps, start a session or call batch."
)


async def answer_alone(request: Request) -> Printout:
    async with application(config := Config.load()) as pipeline:
        if request["action"] != "call":
            return await answer(pipeline, request)
        if pipeline.browser.name not in END_WITH_THE_SERVER:
            async with carried_over(pipeline, config.state_dir):
                return await answer(pipeline, request)
        answered = await answer(pipeline, request)
        if pipeline.ownership.owned and not pipeline.tool(str(request["tool"])).traits.runs_steps:
            print(_NOTHING_LASTS, file=sys.stderr)
        return answered


async def answer(pipeline: Pipeline, request: Request) -> Printout:
    if not (name := request.get("tool")):
        return {"status": 0, "text": f"\ntools: {', '.join(pipeline.offered)}"}
    try:
        tool = pipeline.tool(name)
    except UnknownTool as error:
        return _of(Reply.of_error(error), pipeline, request)
    if request["action"] == "describe":
        schema = json.dumps(tool.arguments.flat_schema(), indent=2)
        return {"status": 0, "text": f"{tool.description}\n\n{schema}"}
    return _of(await pipeline.call(tool, request["arguments"]), pipeline, request)


def _of(reply: Reply, pipeline: Pipeline, request: Request) -> Printout:
    misused = reply.body.get("code") in (UnknownTool.code, InvalidArguments.code)
    answered: Printout = {
        "status": 0 if reply.ok else MISUSED if misused else FAILED,
        "images": [[image.mime_type, image.base64] for image in reply.images],
    }
    if pipeline.config.compact:
        # Tabs keep their long ids. A short one would name another tab in the next process.
        as_text, arguments = TextFormat(short_id=str), request["arguments"]
        given = arguments if isinstance(arguments, dict) else {}
        answered["text"] = as_text(str(request["tool"]), reply, given)
    else:
        answered["body"] = reply.body
    return answered
