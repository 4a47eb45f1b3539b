"""Arguments for any tool, from its schema and from outside it.

Whatever is generated, a URL stays on the test's site, a path in its folder, and code harmless.
"""

import json
from dataclasses import dataclass
from pathlib import Path

from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from hypothesis_jsonschema import from_schema

from tests.support.selectors import selector_like

PAGE = """<title>Fuzz</title><h1>Orders</h1><p>Text, aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa!</p>
<form onsubmit="return false"><label>Name <input id=name placeholder=Name></label>
<input type=number id=count><input type=date><input type=checkbox><input type=password>
<input type=file multiple><input type=range><textarea></textarea>
<select><option>One<option>Two</select><button>Save</button><button disabled>Saved</button></form>
<div contenteditable>Draft</div><a href="#end" draggable=true>End</a><p hidden>Hidden</p>
<iframe srcdoc="<button>Inner</button>"></iframe><svg><circle r=9 /></svg>
<table><tr><th>Id<td>1</table><div style="height: 2000px"></div><p id=end>Bottom</p>"""

_SELECTORS = [
    *["#name", "input", "#count", "[type=date]", "[type=checkbox]", "[type=password]", "textarea"],
    *["[type=file]", "[type=range]", "select", "option", "[contenteditable]", "a", "[hidden]"],
    *["iframe", "circle", "table", "html", "head", "body", "*", "form", "#end", "text=Save"],
    *["text=Inner", "label=Name", "placeholder=Name", "role=button", "ref=e1", "ref=e4"],
]
_CODE = [
    *[
        "1",
        "document.title",
        "document.body",
        "window",
        "null",
        "Symbol()",
        "10n",
        "NaN",
        "return ",
    ],
    *["await ", "throw ", "A.all('p')", "Promise.reject()", "'\\ud800'", "()=>", "/*", "//", "\0"],
    *"(){}[]`'\",;\n\\",
]
_KEYS = ["Enter", "Tab", "Shift+Tab", "Backspace", "Meta+A", "End", "a", "+", "é", "🍮", "Space"]
_REGEXES = ["(a+)+$", "(a|a)*b", "(", "\\", "[", "(?<=a)b", "\\1", "a{99999999999}", "\\p{L}", "."]
_TEXTS = [
    *["", " ", "\0", "\n", "One", "Save", "1", "2026-02-30", "%", "_", "\\", "'", '"', "${1}"],
    *["__proto__", "constructor", "İß", "🍮", "e\u0301", "\u202e", "\u2028", "\ufeff", "٣", "²"],
    *["e1+1", "a.1", "a.0.1.1", "x" * 9_999, "(" * 5_000, "a " * 4_000],
]
_EDGE_TEXTS = ["", "\0", "__proto__", "İ²🍮\\", "x" * 9_999, ":not(" * 1_600 + "a" + ")" * 1_600]
_NUMBERS = [
    0,
    1,
    2,
    -1,
    0.5,
    1e-320,
    2**31,
    2**32,
    2**53 - 1,
    2**63,
    10**30,
    1e308,
    -1e308,
    10**400,
]
_WAITS = {"timeout_ms": 150, "settle_ms": 30, "delay_ms": 1, "wait_ms": 30}
"""The longest that is asked for, since a call that waits finds nothing meanwhile."""
_CONFINED = {"url", "paths", "code", "steps", *_WAITS}

_texts = st.sampled_from(_TEXTS) | st.text(max_size=12)
_not_text = st.none() | st.booleans() | st.sampled_from([-1, 10**400, [], {}, [[]], [None], [{}]])
_nested = st.integers(1, 150).map(lambda depth: json.loads("[" * depth + "]" * depth))
_junk = st.recursive(
    _not_text | _texts | st.sampled_from(_NUMBERS) | _nested,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(_texts, inner, max_size=2),
    max_leaves=4,
)
_json_in_text = _junk.map(json.dumps) | st.sampled_from(['["\\ud800"]', "[NaN]", "[" * 9_000])


def _edges(schema):
    low, high = schema.get("minimum", -(2**53) + 1), schema.get("maximum", 2**53 - 1)
    return [low, high, *(number for number in (0.5, 2**31, 1e308) if low < number)]


@dataclass(frozen=True)
class Calls:
    schemas: dict[str, dict]
    page: str
    """The URL of `PAGE`."""
    folder: Path
    """Holds a file named `note`."""

    def within(self, tool):
        return self._object(self.schemas[tool])

    def outside(self, tool):
        """Arguments from the schema, of which one is then spoilt."""

        def spoilt(name):
            value = _not_text | _nested if name in _CONFINED else _junk | _json_in_text
            # A wait that is left out is a long one.
            return value.map(lambda it: {name: -1 if it is None and name in _WAITS else it})

        changes = st.one_of(*map(spoilt, [*self.schemas[tool]["properties"], "", "no_such"]))
        return st.builds(lambda good, bad: good | bad, self.within(tool), changes)

    def edges(self, tool):
        """A call that works, with one argument at a time at each of its extremes."""
        properties = self.schemas[tool]["properties"]
        usual = self._usual(tool)
        yield usual
        if "tab_id" in properties:
            yield usual | {"tab_id": _EDGE_TEXTS[3]}
        for name, schema in properties.items():
            if name in {*_CONFINED, "tab_id"} - set(_WAITS):
                continue
            if schema["type"] == "number":
                values = [0, 1e-320, 0.5] if name in _WAITS else _edges(schema)
            elif schema["type"] == "string":
                values = schema.get("enum", _EDGE_TEXTS)
            else:
                values = [not schema.get("default")] if schema["type"] == "boolean" else []
            yield from (usual | {name: value} for value in values)

    def _usual(self, tool):
        known = {
            **dict.fromkeys(_WAITS, 0),
            **dict.fromkeys(["x", "y"], 20),
            **dict.fromkeys(["value", "text", "query", "space", "request_id", "reason"], "Save"),
            "selector": {"select_option": "select", "upload_file": "[type=file]"}.get(
                tool, "#name"
            ),
            "timeout_ms": 5000 if tool == "screenshot" else _WAITS["timeout_ms"],
            "from_selector": "a",
            "to_selector": "h1",
            "url": self.page,
            "new_tab": False,
            "paths": [str(self.folder / "note")],
            "fields": None if tool == "extract" else [{"selector": "#name", "value": "Ada"}],
            "texts": ["Orders"],
            "option": "Two",
            "action": "accept",
            "key": "a",
            "code": "1",
        }
        properties = self.schemas[tool]["properties"]
        usual = {name: value for name, value in known.items() if name in properties}
        if "space" not in self.schemas[tool].get("required", ()):
            usual.pop("space", None)
        if tool == "drag":
            # Either end is a selector or a point, and a point has two numbers.
            del usual["to_selector"]
            usual |= {"to_x": 20, "to_y": 20}
        return usual

    def _object(self, schema):
        values = {name: self._value(name, each) for name, each in schema["properties"].items()}
        always = {*schema.get("required", ()), *_WAITS} & set(values)
        # The tab is the current one: an id that names none would end the call at once.
        optional = {name: values[name] for name in values if name not in {*always, "tab_id"}}
        return st.fixed_dictionaries({n: values[n] for n in sorted(always)}, optional=optional)

    def _value(self, name, schema):
        if name == "steps" and schema["type"] == "array":
            others = st.sampled_from([tool for tool in self.schemas if tool != "batch"])
            return st.lists(others.flatmap(self._step), max_size=3)
        if name in _WAITS:
            return st.integers(0, _WAITS[name]) | st.floats(0, _WAITS[name])
        if "properties" in schema:
            return self._object(schema)
        if schema["type"] == "array":
            item = self._value(name, schema["items"])
            return st.lists(item, min_size=schema.get("minItems", 0), max_size=3)
        if schema["type"] == "number":
            least = st.just(schema.get("minimum", 0))
            return least | st.sampled_from(_edges(schema)) | from_schema(schema)
        if schema["type"] == "string" and not {"enum", "pattern"} & set(schema):
            return self._text(name)
        return from_schema(schema)

    def _step(self, tool):
        arguments = self.within(tool) | self.outside(tool)
        return st.fixed_dictionaries({"tool": st.just(tool), "args": arguments})

    def _text(self, name):
        if name == "url":
            places = st.tuples(st.sampled_from("?#/"), _texts).map("".join)
            return places.map(lambda rest: self.page + rest) | st.sampled_from(["", "http://["])
        if name == "paths":
            names = st.just("note") | _texts.map(lambda text: text.replace("/", ""))
            return names.map(lambda each: f"{self.folder}/{each.lstrip('.')}")
        if name == "save_as":
            return st.sampled_from(["a.csv", "a.json", "b/c"]) | _texts.map("saved{}".format)
        if name == "code":
            return st.lists(st.sampled_from(_CODE), max_size=5).map("".join)
        if name.endswith(("selector", "scope", "exclude")):
            present = st.sampled_from(_SELECTORS)
            return st.one_of(present, present.map(str), present.map(" {}".format), _odd_selectors)
        return {"key": st.sampled_from(_KEYS), "regex": st.sampled_from(_REGEXES)}.get(
            name, st.nothing()
        ) | _texts


_odd_selectors = st.one_of(selector_like, _texts).map(str)


def drawn(strategy, count):
    """Examples to send later. A browser keeps state, so Hypothesis could not shrink a failure."""
    examples = []

    @settings(
        max_examples=count + 1,
        phases=[Phase.generate],
        database=None,
        suppress_health_check=list(HealthCheck),
    )
    @given(strategy)
    def collect(example):
        examples.append(example)

    collect()
    # The first is always the simplest.
    return examples[-count:]
