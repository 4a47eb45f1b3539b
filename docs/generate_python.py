"""Writes the typed methods of the Python API from the tools' declarations."""

import subprocess
import sys
import textwrap
from collections.abc import Iterator
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin, get_type_hints

from pydantic.alias_generators import to_pascal
from pydantic.fields import FieldInfo

from arc_server.calls.arguments import Arguments
from arc_server.calls.results import Result
from arc_server.calls.tool import Tool
from arc_server.tools import all_tools

TARGET = Path(__file__).parents[1] / "packages/server/arc_server/frontends/python_tools.py"

REPORTS = {
    "Observing": ("Observed", "Consequences"),
    "Navigating": ("LoadReport",),
    "FillForm": ("FormRows",),
}
"""By class name: the parts that a tool with such arguments may report beside its result."""

_TEMPLATE = '''\
"""A typed method and a reply for each tool. Made from the tools by `nox -s docs`: do not edit."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, NotRequired, TypedDict, TypeVar

from arc_server.frontends.python_replies import ToolReply

if TYPE_CHECKING:
    from arc_server.calls.results import TabSummary
    from arc_server.frontends.python import TabHandle
{imports}

R = TypeVar("R", bound=ToolReply)

{classes}

class ToolMethods(ABC):
    """An argument that is None is left out, so the tool's own default applies."""

    @abstractmethod
    async def _call(self, kind: type[R], tool: str, arguments: Mapping[str, object]) -> R: ...

    @abstractmethod
    def _opened(self, reply: OpenUrlReply) -> TabHandle: ...

class BrowserTools(ToolMethods):
{of_browser}

class TabTools(ToolMethods):
{of_tab}
'''


class Writer:
    def __init__(self) -> None:
        self.imports: set[str] = set()
        self.classes: dict[str, str] = {}

    def method(self, tool: Tool) -> str:
        fields = tool.arguments.model_fields
        required = [name for name in fields if fields[name].is_required() and name != "tab_id"]
        # With nothing required, what the tool works on may still be given by position.
        subject = "tab_id" if "tab_id" in fields and fields["tab_id"].is_required() else "selector"
        leading = required or [name for name in fields if name == subject]
        # It is optional only because a secret can stand in for it.
        leading = [*leading, *(["value"] if "secret" in fields else [])]
        others = [name for name in fields if name not in leading]

        def parameter(name: str) -> str:
            kind = self.spell(fields[name].annotation, sent=True)
            return f"{name}: {kind}" if name in required else f"{name}: {_optional(kind)} = None"

        parameters = ["self", *map(parameter, leading), *["*"][: len(others)]]
        parameters += map(parameter, others)
        reply = returns = self.reply(tool)
        sent = ", ".join(f'"{name}": {name}' for name in fields)
        call = f'await self._call({reply}, "{tool.name}", {{{sent}}})'
        if tool.name == "open_url":
            call, returns = f"self._opened({call})", "TabHandle"
        head = f"async def {tool.name}({', '.join(parameters)}) -> {returns}:\n"
        body = textwrap.indent(f'"""{_docstring(tool)}\n"""\nreturn {call}\n', "    ")
        return textwrap.indent(head + body, "    ")

    def reply(self, tool: Tool) -> str:
        result = get_type_hints(tool.handler)["return"]
        variants = get_args(result) or (result,)
        named = [name for kind in tool.arguments.__mro__ for name in REPORTS.get(kind.__name__, ())]
        reports = filter(None, map(classes_under(Result).get, named))
        keys: dict[str, str] = {}
        for part in (*variants, *reports):
            for name, field in part.model_fields.items():
                if not field.exclude and name not in ("json", "images"):
                    kind = self.spell(field.annotation, sent=False)
                    always = all(name in each.model_fields for each in variants)
                    keys.setdefault(name, kind if always else _optional(kind))
        if "tab_id" in tool.arguments.model_fields:
            keys.setdefault("tab", "TabSummary | None")
        return self.declare(f"{to_pascal(tool.name)}Reply", "ToolReply", keys)

    def declare(self, name: str, base: str, keys: dict[str, str]) -> str:
        lines = [f"    {key}: {kind}\n" for key, kind in keys.items()] or ["    pass\n"]
        self.classes[name] = f"class {name}({base}):\n{''.join(lines)}"
        return name

    def spell(self, kind: Any, *, sent: bool) -> str:
        """As source. A type that is `sent` is an argument's, which is given as plain values."""
        origin, inner = get_origin(kind), get_args(kind)
        if origin is Annotated:
            return self.spell(inner[0], sent=sent)
        if origin is Literal:
            return f"Literal[{', '.join(map(repr, inner))}]"
        if origin:
            parts = [self.spell(each, sent=sent) for each in inner]
            if origin in (Union, UnionType):
                return " | ".join(dict.fromkeys(parts))
            outer = "Sequence" if sent and origin is list else self.spell(origin, sent=sent)
            return f"{outer}[{', '.join(parts)}]"
        if kind in (NoneType, Ellipsis):
            return "None" if kind is NoneType else "..."
        if sent and kind is not Any and issubclass(kind, Arguments):
            keys = {name: self.key(field) for name, field in kind.model_fields.items()}
            return self.declare(f"{kind.__name__}Dict", "TypedDict", keys)
        if kind.__module__ not in ("builtins", "typing"):
            self.imports.add(f"    from {kind.__module__} import {kind.__name__}")
        return str(kind.__name__)

    def key(self, field: FieldInfo) -> str:
        kind = self.spell(field.annotation, sent=True)
        return kind if field.is_required() else f"NotRequired[{kind}]"


def classes_under(base: type) -> dict[str, Any]:
    found = {base.__name__: base} if base.__module__.startswith("arc_server.") else {}
    for each in base.__subclasses__():
        found |= classes_under(each)
    return found


def _optional(kind: str) -> str:
    return kind if kind.endswith("None") else f"{kind} | None"


def _docstring(tool: Tool) -> str:
    def paragraphs() -> Iterator[str]:
        yield textwrap.fill(tool.description, 86) + "\n"
        for name, argument in tool.arguments.flat_schema()["properties"].items():
            default = f"Default: {argument['default']!r}." if "default" in argument else ""
            if about := f"{argument.get('description', '')} {default}".strip():
                yield textwrap.fill(f"{name}: {about}", 86, subsequent_indent="    ")

    text = "\n".join(paragraphs()).strip()
    return text.replace("\\", "\\\\").replace('"""', r"\"\"\"")


def source() -> str:
    writer = Writer()
    methods: dict[bool, list[str]] = {False: [], True: []}
    for tool in all_tools().values():
        methods["tab_id" in tool.arguments.model_fields].append(writer.method(tool))
    text = _TEMPLATE.format(
        imports="\n".join(sorted(writer.imports)),
        classes="\n".join(writer.classes.values()),
        of_browser="\n".join(methods[False]),
        of_tab="\n".join(methods[True]),
    )
    for step in (["check", "--select", "I,F401,F811", "--fix-only", "--quiet"], ["format"]):
        command = [sys.executable, "-m", "ruff", *step, "--stdin-filename", str(TARGET)]
        text = subprocess.check_output(command, input=text, encoding="utf-8", cwd=TARGET.parents[4])
    return text


if __name__ == "__main__":
    TARGET.write_text(source(), encoding="utf-8")
