"""A page's blocks as Markdown. Text is left as it reads, unless it could pass for structure."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from typing import Any

from arc_core.snapshot import NAME_CAP, VALUE_CAP, quoted, traits

Piece = str | Sequence[Any] | Mapping[str, Any] | None
"""Plain text; text with its style and its link's ref; a control; or the start of another cell."""

_LONGEST_NAME = 1001
_INVISIBLE = r"[\u034f\u200c-\u200f\u2061-\u206f\ufe00-\ufe0f\U000e0000-\U000e0fff]*"
_FORGED_REF = re.compile(f"({_INVISIBLE.join('ref')}{_INVISIBLE})(?=={_INVISIBLE}e{_INVISIBLE}\\d)")
_FORGED_BLOCK = re.compile(r"^( *)(?=#{1,6}(?: |$)|>|[-+*](?: |$)|```|~~~|[-=]+ *$|\|)", re.M)
_BACKTICKS = re.compile("`+")
_BRACKET = re.compile(r"[\[\]]")
_ROWS = ("head", "row")
_UNREAD = "(cross-origin: give its ref as scope)"


@dataclass(frozen=True, slots=True)
class Block:
    """The page gives these in order, as lists of the fields."""

    kind: str
    """line, paragraph, heading, code, rule, or a table's head or row."""
    pieces: Sequence[Piece]
    detail: str | int = ""
    """A heading's level, or the language of code."""
    nest: Sequence[str] = ()
    """The quotes (">") and list items ("-", or a number) around it, outermost first."""
    kept: int = 0
    """How many of those began in an earlier block."""


def rendered(blocks: Sequence[Block]) -> list[str]:
    """The text of each block, with the line breaks that part it from the next."""
    texts = [
        _nested(block, _body(block, width))
        for block, width in zip(blocks, _widths(blocks), strict=True)
    ]
    for index, (block, following) in enumerate(pairwise(blocks)):
        texts[index] += _between(block, following)
    return texts


def refs_in(blocks: Sequence[Block]) -> list[int]:
    holders = (piece for block in blocks for piece in block.pieces if piece is not None)
    refs = (p.get("ref", 0) if isinstance(p, Mapping) else _run(p)[2] for p in holders)
    return [ref for ref in dict.fromkeys(refs) if ref]


def unread_frames(blocks: Sequence[Block], text: str) -> list[int]:
    """The refs of the frames of other origins that show, and that end a line of `text`."""
    controls = (p for block in blocks for p in block.pieces if isinstance(p, Mapping))
    refs = (each["ref"] for each in controls if each.get("more", {}).get("opaque"))
    return [ref for ref in refs if _unread(ref).search(text)]


def with_frame(text: str, ref: int, inside: str) -> str:
    """A page cannot forge the line that ends the frame, since it holds a ref."""
    opened = f"ref=e{ref}]\n\n{inside.rstrip()}\n\n[end of iframe ref=e{ref}]"
    return _unread(ref).sub(lambda _: opened, text, count=1)


def _unread(ref: int) -> re.Pattern[str]:
    return re.compile(rf"ref=e{ref} {re.escape(_UNREAD)}\]$", re.M)


def renumbered(block: Block, numbers: Mapping[int, int]) -> Block:
    def anew(piece: Piece) -> Piece:
        if isinstance(piece, Mapping):
            return {**piece, "ref": numbers[piece["ref"]]} if "ref" in piece else piece
        if piece is None or isinstance(piece, str):
            return piece
        return (*piece[:2], numbers.get(_ref_of(piece), 0))

    return replace(block, pieces=[anew(piece) for piece in block.pieces])


def defused(text: str) -> str:
    """Whatever the text, it spells no ref."""
    return _FORGED_REF.sub(r"\1\\", text) if "=" in text else text


def _widths(blocks: Sequence[Block]) -> list[int]:
    """A table's head must be as wide as its widest row, or Markdown drops cells."""
    widths, widest = [], 0
    for block in reversed(blocks):
        widest = max(widest, block.pieces.count(None) + 1) if block.kind in _ROWS else 0
        widths.append(widest)
        if block.kind == "head":
            widest = 0
    return widths[::-1]


def _body(block: Block, width: int) -> str:
    match block.kind:
        case "heading":
            level = min(max(int(block.detail), 1), 6)
            return f"{'#' * level} {_inline(block.pieces)}".replace("\n", " ")
        case "code":
            return _fenced(block)
        case "rule":
            return "***"
        case "head":
            return f"{_row(block.pieces, width)}\n|{'---|' * width}"
        case "row":
            return _row(block.pieces, 0)
    text = _inline(block.pieces)
    return _FORGED_BLOCK.sub(r"\1\\", text)


def _row(pieces: Iterable[Piece], width: int) -> str:
    cells: list[list[Piece]] = [[]]
    for piece in pieces:
        if piece is None:
            cells.append([])
        else:
            cells[-1].append(piece)
    texts = [_inline(cell).replace("|", r"\|").replace("\n", "<br>") for cell in cells]
    return f"| {' | '.join(texts + [''] * (width - len(texts)))} |"


def _fenced(block: Block) -> str:
    """Code stays fit to copy, so its links and controls follow it."""
    runs = [piece for piece in block.pieces if not isinstance(piece, Mapping)]
    code = defused("".join(_run(piece)[0] for piece in runs)).strip("\n").rstrip()
    fence = _backticks(code, least=3)
    live = [_inline(list(pieces)) for ref, pieces in groupby(block.pieces, _ref_of) if ref]
    fenced = [f"{fence}{block.detail}", code, fence] if code else []
    return "\n".join([*fenced, " ".join(live)] if live else fenced)


def _backticks(code: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in _BACKTICKS.findall(code))])


def _run(piece: Any) -> Sequence[Any]:
    return (piece, "", 0) if isinstance(piece, str) else piece


def _ref_of(piece: Piece) -> int:
    """Negative for a control, which is in no link."""
    return -piece.get("ref", 1) if isinstance(piece, Mapping) else int(_run(piece)[2])


def _inline(pieces: Sequence[Any]) -> str:
    parts: list[str] = []
    for ref, group in groupby(pieces, _ref_of):
        if ref < 0:
            parts += map(_control, group)
            continue
        text = defused("".join(_styled(*_run(piece)[:2]) for piece in group))
        parts.append(f"[{_label(text)}](ref=e{ref})" if ref else text)
    return "".join(parts)


def _styled(text: str, style: str) -> str:
    if style == "code":
        ticks = _backticks(text, least=1)
        pad = " " if "`" in text else ""
        return f"{ticks}{pad}{text}{pad}{ticks}"
    return f"~~{text}~~" if style else text


def _label(text: str) -> str:
    """A link's text, which cannot end the link early."""
    depth = 0
    for bracket in _BRACKET.findall(text):
        depth += 1 if bracket == "[" else -1
        if depth < 0:
            break
    if depth or text.endswith("\\"):
        text = re.sub(r"[\[\]\\]", r"\\\g<0>", text)
    return " ".join(text.split())


def _control(facts: Mapping[str, Any]) -> str:
    def quote(text: str, cap: int) -> str:
        return defused(quoted(text, cap))

    parts, more = [facts["role"]], facts.get("more", {})
    if facts["name"]:
        parts.append(quote(facts["name"], _LONGEST_NAME))
    if "ref" in facts:
        parts.append(f"ref=e{facts['ref']}")
    parts += map(defused, traits(more))
    if "value" in more:
        parts.append(f"value={quote(more['value'], VALUE_CAP)}")
    if more.get("options"):
        parts.append("options=" + ",".join(quote(text, NAME_CAP) for text in more["options"]))
    if more.get("moreOptions"):
        parts.append(f"and {more['moreOptions']} more")
    if "states" in more:
        parts.append(f"({', '.join(more['states'])})")
    if "opaque" in more:
        parts.append(_UNREAD)
    return f"[{' '.join(parts)}]"


def _markers(nest: Sequence[str], kept: int) -> str:
    markers = (f"{each} " if each in ">-" else f"{each}. " for each in nest)
    return "".join(
        " " * len(marker) if depth < kept and marker != "> " else marker
        for depth, marker in enumerate(markers)
    )


def _nested(block: Block, text: str) -> str:
    if not block.nest:
        return text
    indent = _markers(block.nest, len(block.nest))
    return _markers(block.nest, block.kept) + text.replace("\n", f"\n{indent}")


def _between(block: Block, following: Block) -> str:
    shared = following.nest[: following.kept]
    same_place = len(block.nest) == len(following.nest) == following.kept
    if following.kind == "row" or (same_place and block.kind == following.kind == "line"):
        return "\n"
    begun = following.nest[following.kept :]
    if begun and begun[0] != ">" and any(each != ">" for each in block.nest):
        return "\n"
    return f"\n{_markers(shared, len(shared)).rstrip()}\n"
