"""The pipeline, served over MCP on stdin and stdout."""

from typing import Any, cast

import mcp_types as types
from anyio import AsyncFile
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server
from mcp.shared.exceptions import MCPError

from arc_core import wire
from arc_server.formats.json import Reply
from arc_server.formats.text import TextFormat
from arc_server.frontends.elicitation import Elicitation
from arc_server.frontends.pipes import client_pipes
from arc_server.frontends.tool_list import instructions_of, listing, steps_only
from arc_server.pipeline.pipeline import Pipeline, UnknownTool


def mcp_server(pipeline: Pipeline, version: str) -> Server[Any]:
    as_text = TextFormat(pipeline.targeting.short_id, lambda: steps_only(pipeline))
    elicitation = Elicitation(asks=pipeline.guardrails.consent.asks)

    async def list_tools(
        context: ServerRequestContext[Any], params: types.PaginatedRequestParams | None
    ) -> types.ListToolsResult:
        return types.ListToolsResult(tools=list(map(types.Tool.model_validate, listing(pipeline))))

    async def call_tool(
        context: ServerRequestContext[Any], params: types.CallToolRequestParams
    ) -> types.CallToolResult | types.InputRequiredResult:
        try:
            tool = pipeline.tool(params.name)
        except UnknownTool as error:
            raise MCPError(types.INVALID_PARAMS, str(error)) from None
        arguments = params.arguments or {}
        reply = await elicitation.run(
            context, params, lambda tell, asker: pipeline.call(tool, arguments, tell, asker=asker)
        )
        if not isinstance(reply, Reply):
            return reply
        compact = pipeline.config.compact
        text = as_text(tool.name, reply, arguments) if compact else wire.encode(reply.body)
        return _sent(reply, text)

    server: Server[Any] = Server(
        "arc-control",
        version=version,
        instructions=instructions_of(pipeline),
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )
    # By default it opens a tracing span for each request, which nothing here exports.
    server.middleware.clear()
    return server


async def serve_stdio(server: Server[Any]) -> None:
    """Returns when stdin closes."""
    with client_pipes() as pipes:
        # The SDK only iterates over the one, and writes to and flushes the other.
        files = cast("AsyncFile[str] | None", pipes)
        async with stdio_server(files, files) as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())


def _sent(reply: Reply, text: str) -> types.CallToolResult:
    content: list[types.ContentBlock] = [types.TextContent(text=text)]
    for image in reply.images:
        content.append(types.ImageContent(data=image.base64, mime_type=image.mime_type))
    return types.CallToolResult(content=content, is_error=not reply.ok)
