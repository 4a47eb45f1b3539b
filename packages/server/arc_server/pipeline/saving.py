"""`save_as`: the whole of a tool's result goes to a file, and the reply says where."""

import asyncio
import base64
import csv
import json
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from arc_core import tables
from arc_core.errors import InvalidArguments, ToolError
from arc_core.file_names import safe_name
from arc_server.calls.arguments import Arguments, Saving
from arc_server.calls.call import Call
from arc_server.calls.outcome import Outcome
from arc_server.calls.results import Image, Result
from arc_server.calls.tool import Saves, Traits
from arc_server.guardrails.output_folder import NotWritten
from arc_server.guardrails.policy import Guardrails

_MOST_CHARS = 50_000_000
_SPARE_SECONDS = 10.0
_DELIMITERS = {".csv": ",", ".tsv": "\t"}
_IMAGE_SUFFIXES = {"image/png": (".png",), "image/jpeg": (".jpg", ".jpeg")}


class SavedFile(Result):
    path: str
    bytes: int
    note: str | None = None


@dataclass(frozen=True)
class PendingFile:
    """Its path is judged before the tool runs, and it is written once the outcome is screened."""

    saves: Saves
    guardrails: Guardrails
    path: Path | None
    """None to name it after the page."""

    @classmethod
    def asked_for(cls, traits: Traits, args: Arguments, guardrails: Guardrails) -> Self | None:
        if not (traits.saves and traits.writes_file and isinstance(args, Saving)):
            return None
        saves, path = traits.saves, None
        if args.save_as is not None:
            path = guardrails.output.place(args.save_as)
            guardrails.require_file(path)
            if saves.only and path.suffix and path.suffix.lower() not in saves.only:
                raise InvalidArguments(f"save_as must end in {' or '.join(saves.only)} here.")
        return cls(saves, guardrails, path)

    async def whole(
        self, args: Arguments, run: Callable[[Arguments], Awaitable[Result]], call: Call
    ) -> Result:
        """Run the tool with no `max_chars`, and again for as long as that cuts its result."""
        if "max_chars" not in type(args).model_fields:
            return await run(args)
        args = args.model_copy(update={"max_chars": _MOST_CHARS})
        result = await run(args)
        key, content = self.saves.key, getattr(result, self.saves.key)
        while (rest := _rest(result, args)) and call.seconds_left > _SPARE_SECONDS:
            if len(content if isinstance(content, str) else str(content)) >= _MOST_CHARS:
                break
            args = args.model_copy(update=rest)
            result = await run(args)
            content = content + getattr(result, key)
        count = {"count": len(content)} if hasattr(result, "count") else {}
        return result.model_copy(update={key: content, **count})

    async def written(self, outcome: Outcome) -> Outcome:
        if outcome.error or outcome.result is None:
            return outcome
        content = getattr(outcome.result, self.saves.key)
        title = outcome.tab.title if outcome.tab else ""
        try:
            saved = await asyncio.to_thread(self._write, content, title)
        except ToolError as error:
            return replace(outcome, result=None, error=error)
        # The key stays, since clients count on it.
        empty = type(content)() if isinstance(content, str | list) else None
        result = outcome.result.model_copy(update={self.saves.key: empty})
        return replace(outcome, result=result, reports=(*outcome.reports, saved))

    def _write(self, content: object, title: str) -> SavedFile:
        output, usual = self.guardrails.output, self.saves.suffix
        path = self.path or output.root / safe_name((title.strip(". ") or "page") + usual)
        if isinstance(content, Image):
            suffixes = _IMAGE_SUFFIXES[content.mime_type]
            if path.suffix.lower() not in suffixes:
                path = path.with_name(path.name + suffixes[0])
        elif not path.suffix:
            path = path.with_name(path.name + usual)
        data = _encoded(content, path.suffix.lower())
        made = output.write(path, data)
        taken = self.path and made.name != path.name
        note = "That name was taken, so the file has another." if taken else None
        return SavedFile(path=str(made), bytes=len(data), note=note)


def _rest(result: Any, args: Arguments) -> dict[str, object] | None:
    """The arguments that give the next part, if it was the size that ended this one."""
    if getattr(result, "stopped_reason", "max_chars") != "max_chars":
        return None
    if offset := getattr(result, "next_offset", None):
        return {"offset": offset}
    if not (cursor := getattr(result, "next_cursor", None)):
        return None
    limit = getattr(args, "limit", None)
    return {"cursor": cursor} | ({"limit": limit - result.count} if limit else {})


def _encoded(content: object, suffix: str) -> bytes:
    if isinstance(content, Image):
        return base64.b64decode(content.base64)
    if isinstance(content, bytes):
        return content
    if delimiter := _DELIMITERS.get(suffix):
        text = _table(content, delimiter)
    elif isinstance(content, str) and suffix != ".json":
        text = content
    else:
        text = json.dumps(content, ensure_ascii=False) + "\n"
    return text.encode(errors="replace")


def _table(content: object, delimiter: str) -> str:
    """Whichever tool a table comes from, no cell of it may run as a formula."""
    try:
        if isinstance(content, str):
            return tables.defused_csv(content, delimiter)
        return tables.as_csv(content if isinstance(content, list) else [content], delimiter)
    except csv.Error:
        raise NotWritten("The result is not a table.", remedy="Save it as .txt.") from None
