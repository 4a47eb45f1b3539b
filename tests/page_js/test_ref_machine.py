"""Lists, panes and dialogs change at random in three tabs, and no ref reaches another item.

REF_MACHINE_STEPS=10000 makes a longer run, and `pytest -s` prints how often refs held.
"""

import asyncio
import os
from collections import Counter
from dataclasses import dataclass, field
from html import escape

from hypothesis import Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule, run_state_machine_as_test

from tests.support.redrawing import draw, meanings

STEPS = int(os.environ.get("REF_MACHINE_STEPS", "150"))
ROWS = {
    "list": ("<ul>{}</ul>", "<li{key}><span>{name}</span> <span>{age}</span> {button}</li>"),
    "one line": ("<ul>{}</ul>", "<li{key}>{name} · {age} {button}</li>"),
    "table": ("<table>{}</table>", "<tr{key}><td>{name}<td>{age}<td>{button}</tr>"),
    "numbered": ("<table>{}</table>", "<tr{key}><td>{place}<td>{name}<td>{age}<td>{button}</tr>"),
    "cards": ("<div>{}</div>", "<div{key}><h3>{name}</h3><p>{age}</p><p>{button}</p></div>"),
    "shadows": (
        "<div>{}</div>",
        "<x-row{key}><template shadowrootmode=open>{name} <i>{age}</i>{button}</template></x-row>",
    ),
}
KEYS = ["", ' data-id="k{id}x"', ' data-key="{place}"']
DETAILS = [
    "<section><h2>{name}</h2><p>{fixed}</p>{button}</section>",
    "<section><h2>{fixed}</h2><p>{name}</p><footer>{button}</footer></section>",
    "<aside><div>{name}</div><ul><li>{button}<li><button>{fixed}</button></ul></aside>",
    "<div><div>{button}</div><h2>{name}</h2></div>",
    '<section><h2>{fixed}</h2><form><input value="{name}">{button}</form></section>',
    "<div role=dialog><h2>{fixed}</h2><input type=checkbox>{button}<p>{name}</p></div>",
    '<dialog open><h2>{fixed}</h2><input value="{name}">{button}</dialog>',
    "<div style='position: fixed'><h4>{fixed}</h4><p>{name}</p>{button}</div>",
]
AGES = ["{} min ago", "vor {} Minuten", "{}分前", "منذ {} دقائق", "00:{:02}", "{}", "({})"]

words = st.text(st.characters(categories=["Lu", "Ll", "Lo"]), min_size=1, max_size=5)
numbers = st.integers(100, 130).map(str) | st.integers(1000, 10**9).map(str)
drawings = st.sampled_from(["replaced", "recycled", "keyed"])
tab_indexes = st.integers(0, 2)


@dataclass
class Item:
    id: int
    name: str
    age: int


@dataclass
class Scene:
    """Every item has a name of its own, so the one shape that refs cannot tell never comes up."""

    layout: str
    key: str
    detail: str
    age: str
    names: st.SearchStrategy
    label: str
    made: list = field(default_factory=list)
    items: list = field(default_factory=list)
    chosen: Item | None = None

    def new_item(self, data):
        name = data.draw(self.names)
        while name in [item.name for item in self.made]:
            name += name[-1]
        self.made.append(Item(len(self.made), name, data.draw(st.integers(1, 20))))
        return self.made[-1]

    def button(self, truth):
        return f'<button data-truth="{truth}">{self.label}</button>'

    def html(self, tab):
        around, row = ROWS[self.layout]
        rows = "".join(
            row.format(
                key=self.key.format(id=item.id, place=place),
                place=place,
                name=escape(item.name),
                age=self.age.format(item.age),
                button=self.button(f"{tab} row {item.id}"),
            )
            for place, item in enumerate(self.items, 1)
        )
        button = self.button(f"{tab} detail {self.chosen.id}")
        detail = self.detail.format(name=self.chosen.name, fixed=f"{self.label}?", button=button)
        return f"<main>{around.format(rows)}</main>{detail}"


scenes = st.builds(
    Scene,
    *map(st.sampled_from, (list(ROWS), KEYS, DETAILS, AGES)),
    st.just(words) | st.just(numbers) | words.map(lambda word: numbers.map(f"{word} ".__add__)),
    words | numbers,
)


async def test_no_ref_reaches_another_item_and_ticking_refuses_few(arc, wait):
    tabs = [await arc.open("redraws.html") for _ in range(3)]
    tally = Counter()

    class Pages(RuleBasedStateMachine):
        @initialize(chosen=st.tuples(scenes, scenes, scenes), data=st.data())
        def start(self, chosen, data):
            self.scenes, self.meant = chosen, [{} for _ in tabs]
            for at, scene in enumerate(chosen):
                scene.items = [scene.new_item(data) for _ in range(data.draw(st.integers(2, 6)))]
                scene.chosen = scene.items[0]
                self.draw(at, "replaced")
                self.read(at)
            tally["steps"] -= len(tabs)

        def draw(self, at, how):
            meant = self.meant[at]
            reached = wait(draw(tabs[at], self.scenes[at].html(at), how, meant))
            reached = dict(zip(meant, reached, strict=True))
            assert all(item in (meant[ref], None) for ref, item in reached.items())
            tally.update(steps=1, checked=len(reached))
            return reached

        def read(self, at):
            shown = wait(meanings(tabs[at]))
            for ref, item in shown.items():
                assert all(meant.get(ref, item) == item for meant in self.meant)
            self.meant[at] |= shown
            return shown

        @rule(at=tab_indexes, pick=st.integers(0, 99), named=st.none() | tab_indexes)
        def click(self, at, pick, named):
            ref = list(self.meant[at])[pick % len(self.meant[at])]
            tab_id = None if named is None else tabs[named].id
            reply = wait(arc.attempt("click", selector=ref, tab_id=tab_id, settle_ms=0))
            if reply.ok:
                assert named in (at, None) and reply["tab"]["title"] == self.meant[at][ref]
            else:
                assert reply["code"] == "stale_ref"
            tally.update(steps=1, clicks=1)

        @rule(at=tab_indexes, how=drawings, data=st.data())
        def tick(self, at, how, data):
            shown = self.read(at)
            for item in self.scenes[at].items:
                item.age += data.draw(st.integers(1, 3))
            reached = self.draw(at, how)
            tally.update(ticked=len(shown), refused=sum(not reached[ref] for ref in shown))

        @rule(at=tab_indexes, how=drawings, place=st.integers(0, 5))
        def count_in_one_row(self, at, how, place):
            items = self.scenes[at].items
            items[place % len(items)].age += 1
            self.draw(at, how)

        @rule(at=tab_indexes, how=drawings, data=st.data())
        def reorder(self, at, how, data):
            self.scenes[at].items = data.draw(st.permutations(self.scenes[at].items))
            self.draw(at, how)

        @rule(at=tab_indexes, how=drawings, data=st.data())
        def splice(self, at, how, data):
            scene = self.scenes[at]
            start, gone, come = (data.draw(st.integers(0, most)) for most in (5, 6, 3))
            scene.items[start : start + gone] = [scene.new_item(data) for _ in range(come)]
            while len(scene.items) < 2:
                scene.items.append(scene.new_item(data))
            self.draw(at, how)

        @rule(at=tab_indexes, how=drawings, data=st.data())
        def turn(self, at, how, data):
            self.scenes[at].chosen = data.draw(st.sampled_from(self.scenes[at].made))
            self.draw(at, how)

    brief = settings(
        max_examples=min(20, STEPS // 40), stateful_step_count=40, phases=[Phase.generate]
    )
    while tally["steps"] < STEPS:
        tally["runs"] += 1
        await asyncio.to_thread(
            run_state_machine_as_test, seed(tally["runs"])(Pages), settings=brief
        )

    print(dict(tally))
    assert tally["refused"] <= tally["ticked"] * 0.05


async def test_clocks_that_happen_to_agree_do_not_make_two_rows_one(arc):
    def rows(*items):
        cells = "<li><span>Auftrag {0}</span> <i>00:0{1}</i> <button data-truth={0}>Los</button>"
        return f"<ul>{''.join(cells.format(*item) for item in items)}</ul>"

    tab = await arc.open("redraws.html")
    await draw(tab, rows((372, 9), (114, 3)))
    refs = await meanings(tab)

    assert await draw(tab, rows((126, 1), (339, 9), (782, 3)), refs=refs) == [None, None]
