import asyncio
import json
import re

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    precondition,
    rule,
    run_state_machine_as_test,
)

from tests.support.agent import start_agent

LAYOUTS = ["list", "table", "cards", "plain", "buttons", "shadows"]
drawings = st.sampled_from(["anew", "replaced", "recycled", "keyed"])

DRAW = "dispatchEvent(new CustomEvent('draw', {detail: %s}));"
REACHED = "return %s.map((ref) => A.all('ref=' + ref, null, {soft: true})[0]?.dataset.truth)"


async def test_a_ref_reaches_its_own_item_or_is_refused(arc, wait):
    tab = await arc.open("redrawn-list.html")

    class Redraws(RuleBasedStateMachine):
        @initialize(layout=st.sampled_from(LAYOUTS), count=st.integers(2, 5))
        def start(self, layout, count):
            self.layout, self.made, self.meanings = layout, count, {}
            self.was_alone = False
            self.items = [str(number) for number in range(count)]
            self.draw("anew")
            self.snapshot()

        def draw(self, how):
            items = [[item, f"Invoice {item}"] for item in self.items]
            scene = json.dumps({"layout": self.layout, "items": items, "how": how})
            code = DRAW % json.dumps(scene) + REACHED % json.dumps(list(self.meanings))
            for meant, reached in zip(
                self.meanings.values(), wait(tab.evaluate(code)), strict=True
            ):
                assert reached in (meant, None)
                # A row that stands alone may no longer look like one.
                assert reached or meant not in self.items or how == "anew" or self.was_alone
            self.was_alone |= len(self.items) < 2

        @rule()
        def snapshot(self):
            text = wait(tab.snapshot(interactive_only=True))["snapshot"]
            refs = re.findall(r'"Delete[^"]*" \[ref=(e\d+)', text)
            for ref, item in zip(refs, self.items, strict=True):
                assert self.meanings.setdefault(ref, item) == item

        @rule(data=st.data(), how=drawings)
        def reorder(self, data, how):
            self.items = data.draw(st.permutations(self.items))
            self.draw(how)

        @precondition(lambda self: self.items)
        @rule(place=st.integers(0, 5), how=drawings, refill=st.booleans())
        def delete(self, place, how, refill):
            place %= len(self.items)
            self.items[place : place + 1] = [self.new_item()] if refill and self.items[1:] else []
            self.draw(how)

        @rule(place=st.integers(0, 5), how=drawings)
        def insert(self, place, how):
            self.items.insert(place, self.new_item())
            self.draw(how)

        def new_item(self):
            self.made += 1
            return str(self.made)

    brief = settings(max_examples=settings().max_examples // 3, stateful_step_count=10)
    await asyncio.to_thread(run_state_machine_as_test, Redraws, settings=brief)


def rows(*texts, tag="li"):
    return "".join(f"<{tag}>{text} <button>Go</button></{tag}>" for text in texts)


def project(name):
    return f"<section class=project><h2>{name}</h2><ul>{rows('Task 1', 'Task 2')}</ul></section>"


def panel(title, message, inside=""):
    return f"<div class=panel><h2>{title}</h2><i>{message}</i>{inside}</div>"


def table(*lines):
    """Cells are parted by `|`, and one that starts with `=` is a field."""
    cells = re.sub(r"=(\w+)", r"<input value=\1>", "<tr>".join(f"|{line}|@" for line in lines))
    return f"<table><tr>{cells}</table>".replace("|", "<td>").replace("@", GO)


def each(template, *names):
    return "".join(template.replace("*", name).replace("@", GO) for name in names)


def swapped(template, around="*"):
    return tuple(around.replace("*", each(template, *names)) for names in (TREES, TREES[::-1]))


GO = "<button>Go</button>"
TREES = ("Oak", "Ash")
REFUSED = {"recycled": None, "replaced": None}
FOLLOWS = {"recycled": 1, "replaced": 1}
HOLDS = {"recycled": 0, "replaced": 0}

# The page before and after, and which "Go" button the first one's ref should then reach.
CHANGES = {
    "a status changes": (
        rows("<b>Invoice 1</b> open", "<b>Invoice 2</b> open"),
        rows("<b>Invoice 1</b> paid", "<b>Invoice 2</b> open"),
        REFUSED,
    ),
    "a quantity changes": (
        rows("<b>Plums</b> 2", "<b>Figs</b> 1"),
        rows("<b>Plums</b> 3", "<b>Figs</b> 1"),
        REFUSED,
    ),
    "the same customer's next invoice": (
        rows("<b>Acme</b> Invoice 1", "<b>Birch</b> Invoice 2"),
        rows("<b>Acme</b> Invoice 3", "<b>Birch</b> Invoice 2"),
        {"recycled": None, "replaced": None},
    ),
    "the only row is another": (rows("Oak"), rows("Ash"), {"recycled": None, "replaced": None}),
    "the only block is another": (
        rows("Oak", tag="div"),
        rows("Ash", tag="div"),
        {"replaced": None},
    ),
    "one of two twins goes": (
        rows("Oak", "Oak"),
        rows("Oak"),
        {"recycled": None, "replaced": None},
    ),
    "twins stay": (rows("Oak", "Oak"), rows("Oak", "Oak"), {"recycled": 0, "replaced": None}),
    "lists with the same rows swap": (
        project("Barn") + project("Shed"),
        project("Shed") + project("Barn"),
        {"recycled": 2, "replaced": 2},
    ),
    "a block whose icon has only a title is another": (
        "<div>Oak <button title=Go></button></div><div>Ash <button title=Go></button></div>",
        "<div>Elm <button title=Go></button></div><div>Ash <button title=Go></button></div>",
        {"recycled": None},
    ),
    "a row with a class of its own is another": (
        "<p class='task-row late'>Oak <button>Go</button><p class=task-row>Ash <button>Go</button>",
        "<p class='task-row late'>Elm <button>Go</button><p class=task-row>Ash <button>Go</button>",
        {"recycled": None},
    ),
    "a grid with no row elements": (
        "<b>Oak</b><button>Go</button><b>Ash</b><button>Go</button>",
        "<b>Ash</b><button>Go</button><b>Oak</b><button>Go</button>",
        {"recycled": 1, "replaced": 1},
    ),
    "a dialog asks about another item": (
        "<div role=dialog><p>Delete oak?</p><button>Go</button></div>",
        "<div role=dialog><p>Delete ash?</p><button>Go</button></div>",
        {"recycled": None, "replaced": None},
    ),
    "messages change in two panels of a layout": (
        panel("Account", "Loading now", rows("Name", "Town", tag="p")) + panel("News", "None yet"),
        panel("Account", "All saved", rows("Name", "Town", tag="p")) + panel("News", "Two stories"),
        {"recycled": 0},
    ),
    "a button with an id of its own, in one of two panels": (
        panel("Step 1", "", "<button id=next>Go</button>") + panel("Help", "Go on"),
        panel("Step 2", "", "<button id=next>Go</button>") + panel("Help", "Go on"),
        REFUSED,
    ),
    "a counter beside a lone button": (
        "<p>Count 1</p><button>Go</button>",
        "<p>Count 2</p><button>Go</button>",
        REFUSED,
    ),
    "a toolbar's button renames itself": (
        "<button>Go</button><button>Help</button>",
        "<button>Stop</button><button>Help</button>",
        REFUSED,
    ),
    "numbered rows are sorted": (table("1|Oak", "2|Ash"), table("1|Ash", "2|Oak"), FOLLOWS),
    "prices move and rows are sorted": (
        table("Oak|$1.20", "Ash|$3.40"),
        table("Ash|$3.50", "Oak|$1.10"),
        FOLLOWS,
    ),
    "a namesake with another amount comes last": (
        table("Acme|$10", "Birch|$20"),
        table("Birch|$20", "Acme|$30"),
        REFUSED,
    ),
    "a clock ticks": (
        table("Oak|5 s ago", "Ash|9 s ago"),
        table("Oak|6 s ago", "Ash|1 min ago"),
        HOLDS,
    ),
    "only an order's number differs": (table("Acme|101", "B|7"), table("Acme|103", "B|7"), REFUSED),
    "a quantity and its total": (table("Oak|1|$2", "B|7"), table("Oak|2|$4", "B|7"), REFUSED),
    "a header shows the sort order": (
        f"<table><thead><tr><th>Name ▲<th>{GO}</table>",
        f"<table><thead><tr><th>Name ▼<th>{GO}</table>",
        REFUSED,
    ),
    "a button is for the same customer's next invoice": (
        rows("Acme", "Birch").replace("Go", "Go</button><button>Pay invoice 1", 1),
        rows("Acme", "Birch").replace("Go", "Go</button><button>Pay invoice 3", 1),
        REFUSED,
    ),
    "only a surname differs": (table("Ada|Ng", "Bo|Li"), table("Ada|Wu", "Bo|Li"), REFUSED),
    "a numbered row of fields goes": (table("1|=Al", "2|=Bo"), table("1|=Bo"), REFUSED),
    "rows of fields turn a page": (table("=Al", "=Bo"), table("=Cy", "=Di"), REFUSED),
    "only a row's key differs": (
        each("<li data-id=*>Untitled @</li>", "41"),
        each("<li data-id=*>Untitled @</li>", "87"),
        REFUSED,
    ),
    "rows with an id each": (*swapped("<div id=*>* @</div>"), FOLLOWS),
    "rows with a class each": (*swapped("<div class=*>* @</div>"), FOLLOWS),
    "buttons come before their words": (*swapped("@<b>*</b>"), FOLLOWS),
    "a tbody for each item": (*swapped("<tbody><tr><td>*<tr><td>@", "<table>*</table>"), FOLLOWS),
    "two rows for each item": (*swapped("<tr><td>*<tr><td>@", "<table>*</table>"), FOLLOWS),
    "a cell for each item": (*swapped("<td>* @", "<table><tr>*</table>"), REFUSED),
    "like lists under headings": (*swapped("<h2>*</h2><ul><li>Task @</ul>"), FOLLOWS),
    "a pane shows another item": (f"<h1>Invoice 1</h1>{GO}", f"<h1>Invoice 2</h1>{GO}", REFUSED),
    "a heading counts": (f"<h1>Clicked 1</h1>{GO}", f"<h1>Clicked 2</h1>{GO}", REFUSED),
    "a column's count changes": (
        panel("To do (2)", "", rows("Oak", "Elm")) + panel("Done (0)", ""),
        panel("To do (1)", "", rows("Oak")) + panel("Done (1)", ""),
        HOLDS,
    ),
}
# Recycling keeps the nodes and rewrites their text.
BECOME = """
const main = document.querySelector("main"), next = document.createElement("main");
next.innerHTML = %s;
const patch = (old, fresh) => {
  if (old.nodeType === 3) old.data = fresh.data;
  for (const { name, value } of fresh.attributes ?? []) old.setAttribute(name, value);
  const wanted = fresh.childNodes;
  [...old.childNodes].forEach((child, i) => (wanted[i] ? patch(child, wanted[i]) : child.remove()));
};
if (%s === "recycled") patch(main, next); else main.replaceChildren(...next.childNodes);
return A.all("button").indexOf(A.all(%s, null, {soft: true})[0]);
"""


@pytest.fixture(scope="module")
async def stage(running_agent):
    tab = await running_agent.open("<body>")
    running_agent.opened.remove(tab.id)
    yield tab
    await tab.call("close_tab")


@pytest.mark.parametrize(
    ("change", "how"), [(change, how) for change in CHANGES for how in CHANGES[change][2]]
)
async def test_a_ref_survives_only_what_leaves_its_item_the_same(stage, change, how):
    before, after, expected = CHANGES[change]
    await stage.evaluate(f"document.body.innerHTML = {json.dumps(f'<main>{before}</main>')}")
    ref = (await stage.snapshot()).ref("button", "Go")

    reached = await stage.evaluate(BECOME % tuple(map(json.dumps, (after, how, ref))))

    assert (None if reached < 0 else reached) == expected[how]


async def test_typing_in_a_row_of_fields_keeps_its_refs(stage):
    await stage.evaluate(f"document.body.innerHTML = {json.dumps(table('1|=Al', '2|=Bo'))}")
    ref = (await stage.snapshot()).ref("button", "Go")

    await stage.fill("input", "Bo")

    assert "reResolved" not in await stage.click(ref)


async def test_another_servers_numbering_gives_an_old_ref_no_new_meaning(arc, chromium):
    async with start_agent(chromium.environ(), arc.site) as one:
        tab = await one.open("<button>Keep</button>")
        old = (await tab.snapshot()).ref("button", "Keep")
        await tab.call("open_url", url=arc.site.page("<button>Destroy</button>"), new_tab=False)
        async with start_agent(chromium.environ()) as other:
            assert (await other.call("snapshot", tab_id=tab.id)).ref("button", "Destroy") == old

        assert (await tab.fails("click", selector=old))["code"] == "stale_ref"
        assert (await tab.snapshot()).ref("button", "Destroy") != old
        await one.close_opened()


async def test_what_one_server_did_and_was_told_excuses_nothing_for_another(arc, chromium):
    tab = await arc.open("<h2>Mail 1</h2><button onclick='previousSibling.append(0)'>Bin</button>")
    mine = (await tab.snapshot()).ref("button", "Bin")
    async with start_agent(chromium.environ()) as other:
        theirs = (await other.call("snapshot", tab_id=tab.id)).ref("button", "Bin")
        for _ in range(2):
            await other.call("click", selector=theirs, settle_ms=0)
        await other.call("snapshot", tab_id=tab.id)

    assert (await tab.fails("click", selector=mine))["code"] == "stale_ref"
    assert "Mail 100\n" in await tab.text()


async def test_a_script_that_uses_many_refs_reads_the_page_a_few_times_and_sees_a_change(arc):
    rows = "".join(f"<li><span>Rechnung {n * 7}</span> <button>Los</button>" for n in range(40))
    tab = await arc.open(f"<p id=top>Liste</p><ul>{rows}</ul>")
    refs = re.findall(r"button.*ref=(e\d+)", (await tab.snapshot())["snapshot"])

    found, reads, after = await tab.evaluate(
        f"""const reach = (ref) => A.all('ref=' + ref, null, {{soft: true}})[0];
        const [refs, text] = [{json.dumps(refs)}, A.one('#top').firstChild];
        let reads = 0;
        Object.defineProperty(text, 'data', {{get: () => (reads++, 'Liste')}});
        const found = refs.map((ref) => reach(ref).parentNode.firstChild.textContent);
        const counted = reads;
        A.one('span', 5).textContent = 'Mahnung 9';
        return [found, counted, refs.slice(0, 7).map((ref) => !!reach(ref))]"""
    )

    assert found == [f"Rechnung {n * 7}" for n in range(40)]
    assert 0 < reads < 10
    assert after == [True] * 5 + [False, True]
