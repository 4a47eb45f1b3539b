"""An outcome as text for an agent: what happened, and then only what is new or surprising.

Every key of the JSON is written unless `text_rules` calls it routine, so a new warning cannot be
left out by being forgotten here.
"""

import re
import secrets
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from string import Formatter
from typing import Any

from arc_core import wire
from arc_server.calls.results import TabSummary
from arc_server.formats import text_rules as rules
from arc_server.formats.json import Reply
from arc_server.formats.text_values import (
    element,
    field_line,
    inline,
    one_line,
    outline,
    ref_change,
    table,
)

Json = dict[str, Any]

MOST_CHARS = 40_000
"""Clients warn of a longer reply, or refuse it."""

_KEYS_OF_A_TAB = (*TabSummary.model_fields, "origin")
_ONE_OF_MANY = re.compile(r"^(\w+ )?1 (character|tab|record|field|match)e?s\b")
_CUT = "cut: {} more characters were left out, which no cursor gives. Ask for less at a time."


@dataclass
class _Block:
    """Lines that may come from a page."""

    text: str


_Line = str | _Block


class TextFormat:
    """One conversation's. It remembers where it last said that the agent was."""

    def __init__(
        self, short_id: Callable[[str], str], steps_only: Callable[[], Collection[str]] = tuple
    ) -> None:
        """`steps_only` names the tools that the agent can reach only through a batch."""
        self._short_id = short_id
        self._steps_only = steps_only
        self._place: tuple[str, str] | None = None

    def __call__(self, tool: str, reply: Reply, arguments: Collection[str] = ()) -> str:
        """A reply whose size one of the `arguments` chose may be of any length."""
        lines = self._lines(tool, reply.body)
        if unlisted := self._unlisted_in(reply.body):
            lines.append(f"Call {' or '.join(unlisted)} as a step of batch.")
        sized = not rules.SIZES.isdisjoint(arguments)
        return _fenced(lines if sized else _within_limit(lines))

    def _unlisted_in(self, body: Json) -> list[str]:
        parts = (body, body.get("after") or {})
        said = " ".join(str(part.get(key, "")) for part in parts for key in rules.OUR_SENTENCES)
        named = dict.fromkeys(re.findall(r"\b[a-z]+_[a-z_]+\b", said))
        return [name for name in self._steps_only() if name in named] if named else []

    def _lines(self, tool: str, body: Json) -> list[_Line]:
        is_a_tab = tool == "get_current_tab" and "id" in body
        rest = self._with_short_ids(_with_tab_apart(body) if is_a_tab else body, "")
        headline, tab = _headline(tool, rest), rest.pop("tab", None)
        steps = (
            [line for step in rest.pop("results", ()) for line in self._step(step, tab)]
            if tool == "batch"
            else []
        )
        place = self._new_place(tab, always=tool in rules.NAMES_ITS_TAB)
        if tool in rules.NAMES_ITS_TAB and body.get("ok", True):
            headline, place = f"{headline} {place}".strip(), ""
        if tab:
            rest = {key: value for key, value in rest.items() if not _repeats(key, value, tab)}
        lines = [headline, *steps, place and f"at {place}", *_details(tool, rest)]
        empty = next((key for key, value in rest.items() if value == []), None)
        return [line for line in lines if line] or [f"no {empty}" if empty else "done"]

    def _step(self, step: Json, usual_tab: Json | None) -> list[_Line]:
        """One line, followed by whatever the step read."""
        body = step.get("result", step)
        said = {key: value for key, value in body.items() if key not in ("index", "tool")}
        lines = self._lines(step["tool"], said | {"tab": step.get("tab") or usual_tab})
        words = "; ".join(line for line in lines if isinstance(line, str)) or step["tool"]
        return [f"{step['index']}. {words}", *(each for each in lines if isinstance(each, _Block))]

    def _new_place(self, tab: Json | None, *, always: bool) -> str:
        if not tab:
            return ""
        address = tab.get("url") or tab.get("origin") or ""
        before, self._place = self._place, (tab["id"], address)
        return inline(tab) if always or before != self._place else ""

    def _with_short_ids(self, value: Any, key: str) -> Any:
        if key in rules.VERBATIM:
            return value
        if isinstance(value, list):
            return [self._with_short_ids(item, key) for item in value]
        if not isinstance(value, dict):
            return self._short_id(value) if value and key in rules.TAB_IDS else value
        is_tab = key in rules.TABS and value.get("kind", "tab") == "tab"
        return {
            name: self._short_id(item)
            if is_tab and name == "id"
            else self._with_short_ids(item, name)
            for name, item in value.items()
        }


def _with_tab_apart(body: Json) -> Json:
    """For a reply that is a tab itself, with whatever else the call reported beside its keys."""
    tab = {key: value for key, value in body.items() if key in _KEYS_OF_A_TAB}
    return {"tab": tab} | {key: value for key, value in body.items() if key not in tab}


def _headline(tool: str, body: Json) -> str:
    """Takes the keys that it uses out of `body`."""
    if body.pop("ok", True) is False:
        error = one_line(body.pop("error"))
        for key in rules.IN_THE_ERROR.intersection(body):
            if not body[key] or re.search(rf"(?<!\w){re.escape(inline(body[key]))}(?!\w)", error):
                del body[key]
        return f"failed ({body.pop('code')}): {error}"
    template = rules.HEADLINES.get(tool, "{action}")
    keys = [key for _, key, _, _ in Formatter().parse(template) if key]
    if any(body.get(key) is None for key in keys):
        return ""
    if "clicked" in keys and body.get("control"):
        # The words inside a button were hit, and the agent meant the button.
        body["clicked"] = body.pop("control")
    # A field's value is news only when the page has changed it.
    full = "note" in body
    used = {key: body.pop(key) for key in keys}
    line = template.format_map(
        {
            key: element(value, full=full)
            if isinstance(value, dict) and "tag" in value
            else inline(value)
            for key, value in used.items()
        }
    )
    return _ONE_OF_MANY.sub(r"\g<1>1 \2", line)


def _repeats(key: str, value: object, tab: Json) -> bool:
    return key in ("url", "to", "title") and value == tab.get("title" if key == "title" else "url")


def _details(tool: str, body: Json) -> Iterator[_Line]:
    """Our own lines come before the page's, so that a long page hides no warning."""
    later: list[_Line] = []
    for key, value in body.items():
        if key == "after":
            later += _afterwards(value)
        elif key == "result":
            later += [] if "path" in body else [_Block(wire.encode(value))]
        elif rules.is_routine(tool, key, value):
            continue
        elif line := rules.wording(key, value):
            yield line
        elif key in rules.PAGE_TEXT and isinstance(value, str):
            later += [] if "path" in body and not value else [_Block(value)]
        elif key == "fields":
            yield from filter(None, map(field_line, value))
        elif key == "refChanges":
            yield from map(ref_change, value)
        elif key == "value" and isinstance(value, str):
            yield f"value: {one_line(wire.encode(value))}"
        elif key in rules.PAGE_WORDS:
            yield f"{key}: {one_line(' '.join(map(wire.encode, value)))}"
        elif key == "newTabs":
            yield from (f"{key}: {inline(tab)}{' (yours)' * ('mine' in tab)}" for tab in value)
        elif key in ("spaces", "topApps") and tool == "sidebar_tree":
            later += [f"{key}:", _Block("\n".join(outline(value)))]
        elif isinstance(value, list) and isinstance(value[0], dict):
            if len(value) == 1 and key not in rules.LISTINGS:
                yield f"{key}: {inline(value[0])}"
            else:
                later += [] if key in rules.LISTINGS else [f"{key}:"]
                later.append(_Block(table(value, verbatim=key in rules.VERBATIM)))
        else:
            yield key if value is True else f"{key}: {inline(value)}"
    yield from later


def _afterwards(after: Json) -> Iterator[_Line]:
    """A wait or a reading that failed is one line, and is no failure of the action."""
    rest = dict(after)
    if rest.get("error"):
        what = "wait_for not met" if rest.get("met") is False else "no observation"
        yield f"{what} ({rest.pop('code', 'error')}): {one_line(rest.pop('error'))}"
        rest.pop("met", None)
    yield from _details("after", rest)


def _within_limit(lines: list[_Line]) -> list[_Line]:
    """Only what the page wrote is cut, and the longest parts lose the most."""
    blocks = sorted((each for each in lines if isinstance(each, _Block)), key=lambda b: len(b.text))
    room = (
        MOST_CHARS
        - len(_CUT)
        - 20
        - len(_fenced([_Block("") if isinstance(each, _Block) else each for each in lines]))
    )
    left_out = 0
    for count, block in enumerate(blocks):
        share = max(0, room // (len(blocks) - count))
        if len(block.text) > share:
            kept = block.text[:share].rpartition("\n")[0] or block.text[:share]
            left_out += len(block.text) - len(kept)
            block.text = kept
        room -= len(block.text)
    return [*lines, _CUT.format(left_out)] if left_out else lines


def _fenced(lines: Sequence[_Line]) -> str:
    """The marker is drawn after the page has spoken, and is nowhere in what it said."""
    said = "".join(each.text if isinstance(each, _Block) else each for each in lines)
    while (marker := secrets.token_hex(3)) in said:
        pass
    return "\n".join(
        f"<page {marker}>\n{each.text}\n</page {marker}>" if isinstance(each, _Block) else each
        for each in lines
    )
