"""A page's tree as lines of text."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypedDict

TEXT = "text"
NAME_CAP, TEXT_CAP, VALUE_CAP, HREF_CAP = 100, 160, 80, 100

_DEEPEST_INDENT = 40
_BREAKS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]+")
_WORD = re.compile(r"[\w.:-]{1,30}")
_SYNTAX = re.compile(r'[\\"]|(?<=\[ref)=')
_NOT_PLAIN = re.compile(r'[\x00-\x1f\x7f-\x9f\u2028\u2029\\"=]')


class Details(TypedDict, total=False):
    level: int
    value: str
    href: str
    text: str
    """A control's visible text, where its name does not hold that."""
    hint: str
    """A guess at what a control with no name is for."""
    type: str
    min: str
    max: str
    step: str
    accept: str
    unsaid: str
    """A digest of what the line leaves out."""
    begins: str
    """In a search, the start of a row's other text, which tells it from its likes."""
    states: list[str]
    box: list[int]
    inViewport: bool
    opaque: str
    """The key of a frame of another origin, until it is `entered` or `unread`."""
    entered: str
    """Its address."""
    unread: str
    """Why not."""
    url: str
    visible: bool
    clickable: bool
    """Whether the page has made it so, although its role does not say that."""
    partial: bool
    """Some of its children were left out."""


@dataclass(slots=True)
class Node:
    """An element or a run of text. The page gives them in order, as lists of these fields."""

    depth: int
    name: str
    role: str = TEXT
    ref: int = 0
    details: Details = field(default_factory=Details)
    name_cap: int = NAME_CAP
    pruned: bool = False
    """Whether the depth limit took its children."""


class Line(NamedTuple):
    text: str
    ref: int


def folded(nodes: Sequence[Node], depth: int | None = None) -> list[Node]:
    """The nodes that get a line: one with no name takes that of a lone text inside it."""
    kept: list[Node] = []
    for index, node in enumerate(nodes):
        parent = nodes[index - 1] if index else None
        if parent and node.role == TEXT and parent.depth == node.depth - 1:
            last = index + 1 == len(nodes) or nodes[index + 1].depth < node.depth
            if last and parent.name in ("", node.name) and "partial" not in parent.details:
                parent.name, parent.name_cap = node.name, TEXT_CAP
                continue
        if depth is None or node.depth <= depth:
            kept.append(node)
        elif kept:
            kept[-1].pruned = True
    return kept


def quoted(text: str, cap: int) -> str:
    """Whatever the text, it ends no line, closes no quote and spells no ref."""
    if len(text) > cap:
        text = text[: cap - 1] + "…"
    if _NOT_PLAIN.search(text):
        text = _SYNTAX.sub(r"\\\g<0>", _BREAKS.sub(" ", text))
    return f'"{text}"'


def line(node: Node) -> Line:
    indent, details = "  " * min(node.depth, _DEEPEST_INDENT), node.details
    if node.role == TEXT:
        return Line(f"{indent}- {TEXT} {quoted(node.name, TEXT_CAP)}", 0)
    name = node.name and f" {quoted(node.name, node.name_cap)}"
    level = f" [level={details['level']}]" if "level" in details else ""
    text = f"{indent}- {node.role}{name}{level} [ref=e{node.ref}]"
    if details:
        text = " ".join((text, *_after_ref(details)))
    if node.pruned:
        text += " (children omitted: depth limit)"
    return Line(text, node.ref)


def traits(details: Mapping[str, Any]) -> Iterable[str]:
    """What a control's role and name do not say."""
    if "hint" in details:
        yield f"hint={quoted(details['hint'], NAME_CAP)} (guess)"
    if "text" in details:
        yield f"text={quoted(details['text'], NAME_CAP)}"
    for key in ("type", "min", "max", "step", "accept"):
        if key in details:
            value = details[key]
            yield f"{key}={value if _WORD.fullmatch(value) else quoted(value, VALUE_CAP)}"


def _after_ref(details: Details) -> Iterable[str]:
    if "box" in details:
        yield f"[box={','.join(map(str, details['box']))}]"
        yield "[in-viewport]" if details.get("inViewport") else "[offscreen]"
    yield from traits(details)
    if "value" in details:
        yield f"value={quoted(details['value'], VALUE_CAP)}"
    if "href" in details:
        yield f"href={quoted(details['href'], HREF_CAP)}"
    if "states" in details:
        yield f"({', '.join(details['states'])})"
    if "unread" in details:
        yield f"(cross-origin, contents not inspected: {details['unread']})"
