"""The six forms of selector, and the order in which their matches are taken."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum, auto

from arc_core.errors import ToolError

LONGEST = 10_000

_SPACE = " \t\n\r\f"
_REF = re.compile(r"e[1-9][0-9]{0,14}")
_BARE_REF = re.compile(r"@?(e[1-9][0-9]*)|\[ref=(e[1-9][0-9]*)\]")
_SYNTAX = re.compile(r"[#\[>=*]|[.:][A-Za-z_]|^\s*@?e[0-9]+\s*$")
_ROLE = re.compile(r"([A-Za-z][\w-]*)\s*(?:\[\s*name\s*(~?)=(.*)\])?", re.ASCII | re.DOTALL)
_QUOTED = re.compile(r""""((?:[^"\\]|\\.)*)"|'((?:[^'\\]|\\.)*)'""", re.DOTALL)
_BARE = re.compile(r"""[^"'\]][^\]]*""")
_ESCAPE = re.compile(r"\\(.)", re.DOTALL)


class InvalidSelector(ToolError):
    code = "invalid_selector"


class Form(StrEnum):
    CSS = auto()
    TEXT = auto()
    LABEL = auto()
    PLACEHOLDER = auto()
    ROLE = auto()
    REF = auto()


@dataclass(frozen=True)
class Selector:
    form: Form
    value: str
    name: str | None = None
    """For a role: the accessible name."""
    partial: bool = False
    """For a role: whether a part of the name will do."""


@dataclass(frozen=True)
class Candidate:
    """What a page says of one match of text, a label or a placeholder."""

    whole: bool
    visible: bool


def parse(source: str) -> Selector:
    """Only the page can tell whether CSS is valid."""
    if len(source) > LONGEST:
        raise InvalidSelector(f"The selector is over {LONGEST} characters.", remedy="Shorten it.")
    if bare := _BARE_REF.fullmatch(source.strip(_SPACE)):
        source = f"ref={bare[1] or bare[2]}"
    prefix, equals, rest = source.partition("=")
    if not equals or prefix not in ("text", "label", "placeholder", "role", "ref"):
        form, rest = Form.CSS, source
    else:
        form = Form(prefix)
    value = rest.strip(_SPACE)
    if form in (Form.TEXT, Form.LABEL, Form.PLACEHOLDER) and _QUOTED.fullmatch(value):
        value = _unquoted(value)
    if not value:
        raise InvalidSelector(
            "The selector has nothing to look for.",
            remedy="Give one such as ref=e12, text=Sign in, label=Email or CSS.",
        )
    if form is Form.ROLE:
        return _role(value)
    if form is Form.REF and not _REF.fullmatch(value):
        raise InvalidSelector(
            f"{value[:80]} is not a ref.", remedy="Copy one from a snapshot, as in ref=e12."
        )
    return Selector(form, value)


def _unquoted(text: str) -> str:
    return _ESCAPE.sub(r"\1", text[1:-1])


def _role(value: str) -> Selector:
    if match := _ROLE.fullmatch(value):
        role, partial = match[1].lower(), bool(match[2])
        if match[3] is None:
            return Selector(Form.ROLE, role)
        name = match[3].strip(_SPACE)
        if _QUOTED.fullmatch(name):
            return Selector(Form.ROLE, role, _unquoted(name), partial)
        if _BARE.fullmatch(name):
            return Selector(Form.ROLE, role, name, partial)
    raise InvalidSelector(
        f"role={value[:80]} cannot be read.",
        remedy='Write role=button, role=button[name="Save"] or role=button[name~=sav].',
    )


def ranked(candidates: Sequence[Candidate]) -> list[int]:
    """Their indexes, best first: whole before partial, visible before hidden, then page order."""
    return sorted(
        range(len(candidates)), key=lambda i: (not candidates[i].whole, not candidates[i].visible)
    )


def is_plain_words(source: str) -> bool:
    """Whether it is read as CSS although it has none of CSS's marks, as `Sign in` is."""
    return bool(source.strip()) and not _SYNTAX.search(source)
