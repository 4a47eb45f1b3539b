"""Values as the text format writes them. Whatever a value holds, it cannot start a new line."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from arc_core import wire
from arc_core.snapshot import NAME_CAP, quoted

Json = dict[str, Any]

_BREAKS = re.compile(r"\s*[\x00-\x1f\x7f-\x9f\u2028\u2029]\s*")
_NEEDS_QUOTES = re.compile(r'[|"\x00-\x1f\x7f-\x9f\u2028\u2029]')
_GLYPHS = re.compile(r"[\ue000-\uf8ff\U000f0000-\U0010ffff]")
"""An icon font's, which mean nothing without it."""
_OF_A_RECORD = {"text", "links", "author", "times"}
_OF_EVERY_FIELD = ("index", "selector", "ok", "matches", "tag", "type")
_LONGEST_ADDRESS = 500
_LONGEST_LINE = 4000


def one_line(text: str) -> str:
    text = _BREAKS.sub(" ", text)
    return text if len(text) <= _LONGEST_LINE else f"{text[:_LONGEST_LINE]}…"


def inline(value: Any) -> str:
    match value:
        case str():
            return one_line(value)
        case list():
            return one_line("; ".join(map(inline, value)))
        case {"tag": str()}:
            return element(value, full=True)
        case {"id": str(), "url": str()} | {"id": str(), "origin": _}:
            return _tab(value)
        case {"message": str(message), "hasBrowserHandler": _}:
            prompt = value["defaultPrompt"] and f" default={wire.encode(value['defaultPrompt'])}"
            said = "(withheld)" if value.get("withheld") else wire.encode(message)
            return one_line(f"{value['type']} {said}{prompt}")
        case dict():
            given = ((key, item) for key, item in value.items() if item not in (None, "", [], {}))
            return one_line(" ".join(f"{key}={wire.encode(item)}" for key, item in given))
    return wire.encode(value)


def element(facts: Json, *, full: bool) -> str:
    """As a snapshot would name it. With `full`, its value and its state too."""
    attrs = facts.get("attrs", facts)
    kind = facts["tag"] if facts.get("role", "generic") == "generic" else facts["role"]
    names = (
        facts.get("nameWhenHit"),
        facts.get("name"),
        facts.get("text"),
        *map(attrs.get, ("aria-label", "placeholder", "name", "id")),
    )
    legible = (_GLYPHS.sub("", name).strip() for name in filter(None, names))
    words = [one_line(str(kind)), *(quoted(name, NAME_CAP) for name in filter(None, legible))][:2]
    if facts.get("checked") is not None:
        words.append("(checked)" if facts["checked"] else "(not checked)")
    if full:
        words += [f"{key}={quoted(facts[key], 500)}" for key in ("value", "href") if facts.get(key)]
        words += ["(filled)"] * (facts.get("filled") is True)
        words += ["(disabled)"] * bool(facts.get("disabled"))
        words += ["(not visible)"] * (facts.get("visible") is False)
    return " ".join(words)


def field_line(row: Json) -> str:
    """A row of `fill_form`. Empty if the one field that matched took its value as it was given."""
    rest = {key: value for key, value in row.items() if key not in _OF_EVERY_FIELD}
    said = [] if row["ok"] else [f"failed ({rest.pop('code')}): {rest.pop('error')}"]
    if (row.get("matches") or 0) > 1:
        said.append(f"It has {row['matches']} matches.")
    if options := rest.pop("available", None):
        total = rest.pop("total", len(options))
        part = f" (the first {len(options)} of {total})" if total > len(options) else ""
        labels = (wire.encode(option["text"] or option["value"]) for option in options)
        said.append(f"available{part}: {' '.join(labels)}")
    if rest.get("newRef", "") in row.get("error", ""):
        rest.pop("newRef", None)
    said += filter(None, (rest.pop("note", None), inline(rest)))
    return one_line(f"field {row['index']} ({row['selector']}): {' '.join(said)}") if said else ""


def ref_change(change: Json) -> str:
    cause = "this action" if change.get("byThisAction") else "the page"
    was, now = wire.encode(change["was"]), wire.encode(change["now"])
    return one_line(f"@{change['ref']} still holds; {cause} changed the text by it: {was} to {now}")


def _tab(tab: Json) -> str:
    address = one_line(tab.get("url") or tab.get("origin") or "")
    if len(address) > _LONGEST_ADDRESS:
        address = f"{address[:_LONGEST_ADDRESS]}…"
    # A page with no title has its address for one.
    title = "" if (tab.get("title") or "") in address else quoted(tab["title"], NAME_CAP)
    marks = {"withheld": tab.get("withheld"), "the user sees it": tab.get("isActive")}
    marks["yours"] = tab.get("mine") and "windowId" in tab
    marks[one_line(tab.get("note") or "")] = tab.get("note")
    said = ", ".join(mark for mark, holds in marks.items() if holds)
    space = f"space={quoted(tab['space'], NAME_CAP)}" if tab.get("space") else ""
    return " ".join(filter(None, (tab["id"], title, address, space, said and f"({said})")))


def table(rows: Sequence[Json], *, verbatim: bool) -> str:
    """A line of column names, and a line for each row. Empty columns are left out."""
    if not verbatim and all("windowId" in row for row in rows):
        return "\n".join(map(_tab, rows))
    rows = list(map(_with_cells_spread, rows))
    columns = dict.fromkeys(key for row in rows for key, cell in row.items() if cell is not None)
    lines: list[Sequence[object]] = [
        list(columns),
        *([row.get(key) for key in columns] for row in rows),
    ]
    return "\n".join("|".join(map(_cell, line)) for line in lines)


def _with_cells_spread(row: Json) -> Json:
    """The headings of a page's table are then written once, and not in every row."""
    cells = row.get("cells")
    if not isinstance(cells, dict) or not cells.keys().isdisjoint(_OF_A_RECORD | row.keys()):
        return row
    return cells | {key: value for key, value in row.items() if key != "cells"}


def _cell(value: object) -> str:
    if isinstance(value, str) and not _NEEDS_QUOTES.search(value):
        return value
    return "" if value is None else wire.encode(value)


def outline(items: Sequence[Json], depth: int = 0) -> Iterator[str]:
    """Arc's sidebar: spaces, their two sections, folders and tabs."""
    for item in items:
        kind = item.get("kind", "space")
        words = [item["id"] if kind == "tab" else kind, quoted(item["title"] or "", NAME_CAP)]
        words += [one_line(item.get("url") or ""), (item.get("lastActiveAt") or "")[:10]]
        words += ["(open)"] * bool(item.get("live"))
        yield " " * depth + " ".join(filter(None, words))
        yield from outline(item.get("children", ()), depth + 1)
        for section in ("pinned", "unpinned"):
            if item.get(section):
                yield f" {section}"
                yield from outline(item[section], 2)
