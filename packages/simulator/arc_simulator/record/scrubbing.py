"""Turns what the recorder overheard into steps that are fit to publish."""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from arc_simulator.host import Refused
from arc_simulator.record import fields
from arc_simulator.record.collapsing import settled
from arc_simulator.record.fields import Always, Id, Leaf
from arc_simulator.record.outsiders import Outsiders
from arc_simulator.record.territory import SENT_ELSEWHERE, Territory
from arc_simulator.transcript import images
from arc_simulator.transcript.file import Exchange, Json, Step
from arc_simulator.transcript.requests import Chosen

_IDENTIFIER = re.compile(r"([A-Za-z]+BrowserWindow[-_])(.+)")
# A shorter id could occur in a text by chance.
_DISTINCTIVE = 12


def scrubbed(steps: list[Step], territory: Territory) -> list[Step]:
    everything = [exchange for step in steps for exchange in _exchanges(step)]
    chosen = Chosen()
    for exchange in everything:
        chosen.name(exchange.request)
    scrubber = _Scrubber(territory, Outsiders(territory, everything), chosen)
    return [scrubber.step(settled(step)) for step in steps]


def _exchanges(step: Step) -> list[Exchange]:
    return [step.action, *step.reads] if step.action else step.reads


class _Scrubber:
    def __init__(self, territory: Territory, outsiders: Outsiders, chosen: Chosen) -> None:
        self._territory = territory
        self._outsiders = outsiders
        self._chosen = chosen
        self._names: dict[tuple[str, str], str] = {}
        self._numbers: dict[str, dict[int, int]] = {}
        # One of ours may first occur as a key, where no shape reaches it.
        for tab in territory.tabs:
            self._name(fields.TAB, tab)

    def step(self, step: Step) -> Step:
        action = step.action and self._exchange(step.action)
        events = [
            self._event(event)
            for event in step.events
            if event["method"] in fields.EVENTS and not self._outsiders.is_about_theirs(event)
        ]
        return Step(action, step.during, events, [self._exchange(read) for read in step.reads])

    def _event(self, event: Json) -> Json:
        shape = {"method": Leaf.KEEP, "sessionId": fields.SESSION}
        kept = self._shaped(shape | {"params": fields.EVENTS[event["method"]]}, event)
        return dict(self._in_text(kept))

    def _exchange(self, exchange: Exchange) -> Exchange:
        request, outcome = exchange.request, {}
        if "error" in exchange.outcome:
            shape = fields.COMMAND_ERROR if "code" in exchange.outcome["error"] else None
            outcome["error"] = self._shaped(shape or fields.EVENT_ERROR, exchange.outcome["error"])
        elif "answer" in exchange.outcome:
            outcome["answer"] = self._answer(request, exchange.outcome["answer"])
        named = self._with_names(request)
        if "args" in request and "page" not in request:
            named["args"] = self._with_names(request["args"])
        return Exchange(self._in_text(named), self._in_text(outcome))

    def _answer(self, request: Json, answer: Any) -> Any:
        if "page" in request:
            return answer and self._envelope(answer)
        operation = request.get("event") or request["devtools"]
        shapes: Mapping[str, object] = {**fields.APPLE_EVENTS, **fields.COMMANDS}
        if operation not in shapes and answer:
            raise Refused(
                f"It is not known which fields of {operation} are safe to keep. "
                "List them in arc_simulator/record/fields.py."
            )
        ours = answer and self._outsiders.left_out_of(operation, answer)
        return self._shaped(shapes.get(operation, Leaf.KEEP), ours)

    def _envelope(self, envelope: Json) -> Any:
        if not self._territory.holds(envelope["url"]):
            raise Refused(SENT_ELSEWHERE)
        if envelope.get("fault", {}).get("code") == "unfinished":
            envelope["fault"]["details"]["id"] = "CALL"
        return _steady(self._shaped(fields.ENVELOPE, envelope))

    def _shaped(self, shape: object, value: Any) -> Any:
        match shape:
            case Always(fixed):
                return fixed
            case _ if value is None:
                return None
            case Id() as kind:
                return self._name(kind, value)
            case Mapping():
                return {
                    k: self._shaped(inner, value[k]) for k, inner in shape.items() if k in value
                }
            case [inner]:
                return [self._shaped(inner, item) for item in value]
            case Leaf.IMAGE:
                return images.described(value)
            case Leaf.OWN_URL if value and not self._territory.holds(f"{value}/"):
                return fields.SCRUBBED_URL
        return value

    def _with_names(self, keys: Json) -> Json:
        return {k: self._shaped(fields.IDS.get(k, Leaf.KEEP), value) for k, value in keys.items()}

    def _name(self, of: Id, value: object) -> str | int:
        if isinstance(value, int):
            numbers = self._numbers.setdefault(of.kind, {})
            return numbers.setdefault(value, len(numbers) + 1)
        if of is fields.WINDOW and (identifier := _IDENTIFIER.fullmatch(str(value))):
            return f"{identifier[1]}{self._name(of, identifier[2])}"
        return self._names.setdefault((of.kind, str(value)), f"{of.kind}-{len(self._names) + 1}")

    def _in_text(self, value: Any) -> Any:
        """A page repeats ids in places of its own choosing."""
        text = json.dumps(value)
        for (_, original), name in self._names.items():
            if len(original) >= _DISTINCTIVE:
                text = text.replace(original, name)
        if (home := Path.home()) != home.parent:
            text = text.replace(json.dumps(f"{home}/")[1:-1], "~/")
        return self._chosen.name_known(json.loads(text))


def _steady(value: Any, key: str = "") -> Any:
    if isinstance(value, list):
        return [_steady(item) for item in value]
    if isinstance(value, dict):
        return {name: _steady(item, name) for name, item in value.items()}
    if type(value) in (int, float) and fields.TIME_IN_PAGE.fullmatch(key):
        return 0
    return fields.FIXED_IN_PAGE.get(key, value)
