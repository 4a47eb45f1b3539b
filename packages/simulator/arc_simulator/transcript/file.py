"""A transcript: actions in order, each with what the browser said from then on."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from arc_simulator.host import Refused

VERSION = 1
SUFFIX = ".yaml"

Json = dict[str, Any]

_OUTCOMES = ("answer", "error")
_CHANNELS = ("event", "page", "devtools")
_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_DEEPEST = 100


@dataclass
class Exchange:
    request: Json
    outcome: Json = field(default_factory=dict)
    """Holds `answer` or `error`, or nothing if the browser never replied."""

    @property
    def key(self) -> str:
        return json.dumps(self.request, sort_keys=True)


@dataclass
class Step:
    action: Exchange | None = None
    """None for the first step, which is how things stood at the start."""
    during: str | None = None
    """The tool that was running."""
    events: list[Json] = field(default_factory=list)
    reads: list[Exchange] = field(default_factory=list)


@dataclass
class Transcript:
    scenario: str
    source: str
    tools: list[str]
    steps: list[Step]
    discovery: Json | None = None
    """A vcrpy cassette, if there was a DevTools port."""


def readable(value: object) -> str:
    # By way of JSON, or a value that occurs twice would be written as a reference.
    plain = json.loads(json.dumps(value))
    return str(
        yaml.safe_dump(
            plain, sort_keys=False, default_flow_style=None, allow_unicode=True, width=96
        )
    )


def dumps(transcript: Transcript) -> str:
    steps = [_present(_step_keys(step)) for step in transcript.steps]
    keys = {"version": VERSION, **vars(transcript)}
    del keys["steps"]
    return readable(_present(keys) | {"steps": steps})


def _step_keys(step: Step) -> Json:
    return {
        "during": step.during,
        "action": step.action and step.action.request | step.action.outcome,
        "events": step.events,
        "reads": [read.request | read.outcome for read in step.reads],
    }


def _present(keys: Json) -> Json:
    return {name: value for name, value in keys.items() if value}


def load(path: Path) -> Transcript:
    try:
        return loads(path.read_text(encoding="utf-8"))
    except OSError as error:
        raise Refused(f"{path} cannot be read: {error.strerror}. Name a transcript.") from None
    except (yaml.YAMLError, ValueError) as error:
        cause = " ".join(str(error).split())[:200]
        raise Refused(
            f"{path} cannot be replayed: {cause}. Make it again with `simulator record`."
        ) from None


def loads(text: str) -> Transcript:
    _require_plain(text)
    keys = yaml.load(text, _LOADER)
    if not (isinstance(keys, dict) and "version" in keys):
        raise ValueError("it is not a transcript")
    if keys["version"] != VERSION:
        raise ValueError(f"its version is {keys['version']}, and this simulator reads {VERSION}")
    match {"tools": [], "discovery": {}, **keys}:
        case {
            "scenario": str(name),
            "source": str(source),
            "tools": list(tools),
            "discovery": dict(cassette),
            "steps": [first, *later],
        }:
            steps = [_step(first, acts=False), *(_step(step, acts=True) for step in later)]
            return Transcript(name, source, tools, steps, cassette or None)
    raise ValueError("it lacks its scenario, its source or its steps")


def _require_plain(text: str) -> None:
    """Whatever reads the values recurses, and a few aliases can stand for a huge value."""
    depth = 0
    for event in yaml.parse(text, _LOADER):
        depth += isinstance(event, yaml.CollectionStartEvent)
        depth -= isinstance(event, yaml.CollectionEndEvent)
        if depth > _DEEPEST:
            raise ValueError(f"it is nested more than {_DEEPEST} deep")
        if isinstance(event, yaml.AliasEvent):
            raise ValueError("it holds an alias")


def _step(keys: Any, *, acts: bool) -> Step:
    match {"reads": [], "events": [], **keys} if isinstance(keys, dict) else None:
        case {"reads": list(reads), "events": list(events)} if acts == ("action" in keys):
            action = _exchange(keys["action"]) if acts else None
            return Step(action, keys.get("during"), events, [_exchange(read) for read in reads])
    raise ValueError("a step is damaged")


def _exchange(keys: object) -> Exchange:
    if not (isinstance(keys, dict) and any(channel in keys for channel in _CHANNELS)):
        raise ValueError("a request is damaged")
    try:
        json.dumps(keys, sort_keys=True)
    except TypeError:
        raise ValueError("a request holds a value that is not JSON") from None
    outcome = {name: keys.pop(name) for name in _OUTCOMES if name in keys}
    return Exchange(keys, outcome)
