import re

import pytest

from tests.support.agent import link_ref, read_in_parts

FEED = "<main>" + "".join(f"<p>Post {n} {'leaf ' * 8}</p>" for n in range(60)) + "</main>"
MANUAL = "<nav>Contents</nav><main>" + "".join(
    f"""<dl><dt>graft_{n}(<em>stock</em>, *scions)<dd><p>Joins each scion to the stock, and binds
    the two until they have grown together. The cut must be clean, and both must be dormant. See
    <a href="#t{n}"><code>tape_{n}()</code></a> for the binding, which comes off in the first
    summer after the buds have broken.<pre>&gt;&gt;&gt; graft_{n}("quince")</pre></dl>"""
    for n in range(120)
)
LONG = {
    "table": "`<table>${run(1000, '<tr><td>#<td>a pear')}`",
    "text": "`<pre>${run(12000, '#\\n')}</pre>`",
    "paragraph": "`<p>${run(12000, '# ')}</p>`",
    "row": "`<table><tr><th>A<tr><td><ul>${run(1000, '<li>A twig that is called #')}`",
    "field": "`<textarea>${run(12000, '# ')}</textarea>`",
}


def posts(*parts):
    return [int(n) for n in re.findall(r"Post (\d+)", "".join(part["markdown"] for part in parts))]


async def test_parts_that_start_in_any_block_make_up_the_whole(arc):
    tab = await arc.open("article.html")
    whole = (await tab.call("read_page"))["markdown"]

    parts = [part["markdown"] for part in await read_in_parts(tab, max_chars=24)]

    assert "".join(parts) == whole and max(map(len, parts)) <= 24
    assert [ref for part in parts for ref in re.findall(r"ref=e\d+", part)] == re.findall(
        r"ref=e\d+", whole
    )


async def test_a_manual_costs_little_more_than_its_text_and_find_far_less(arc):
    tab = await arc.open(MANUAL)
    text = await tab.evaluate("document.querySelector('main').innerText")

    parts = await read_in_parts(tab)
    found = await tab.call("find", query="tape_119")

    markdown = "".join(part["markdown"] for part in parts)
    assert re.findall(r"\w+", re.sub(r"ref=e\d+", "", markdown)) == re.findall(r"\w+", text)
    assert sum(len(part.raw) for part in parts) < 1.25 * len(text)
    assert len(found.raw) <= 1000
    assert found.ref("link", "tape_119()") == link_ref(markdown, "`tape_119()`")


@pytest.mark.parametrize("shape", LONG)
async def test_one_long_thing_is_read_whole_within_the_budget(arc, shape):
    tab = await arc.open(f"""<main></main><script>
    const run = (n, of) => Array.from({{length: n}}, (_, i) => of.replace("#", "w" + i)).join("");
    document.querySelector("main").innerHTML = {LONG[shape]}</script>""")

    parts = [part["markdown"] for part in await read_in_parts(tab, max_chars=15000)]

    numbers = [int(n) for n in re.findall(r"w(\d+)", "".join(parts))]
    assert numbers == list(range(len(numbers))) and len(numbers) in (1000, 12000)
    assert len(parts) > 1 and max(map(len, parts)) <= 15000


async def test_a_cursor_keeps_its_place_through_changes_or_is_refused(arc):
    tab = await arc.open(FEED)
    main = "document.querySelector('main')"

    first = await tab.call("read_page", max_chars=500)
    await tab.evaluate(f"{main}.firstChild.remove(); {main}.prepend('News', 'flash')")
    second = await tab.call("read_page", max_chars=500, cursor=first["nextCursor"])
    await tab.evaluate(f"{main}.outerHTML = {main}.outerHTML")
    rest = await tab.call("read_page", cursor=second["nextCursor"])

    assert posts(first, second, rest) == list(range(60))
    await tab.evaluate(f"{main}.innerHTML = '<p>Something else'")
    assert (await tab.fails("read_page", cursor=second["nextCursor"]))["code"] == "bad_cursor"
    await tab.call("reload_tab")
    assert (await tab.fails("read_page", cursor=first["nextCursor"]))["code"] == "bad_cursor"


async def test_the_region_is_one_that_shows(arc):
    tab = await arc.open("<p>Start")
    drawer = "<div aria-modal=true style='position: fixed; left: 100%'>Drawer</div>"
    sheet = "<div aria-modal=true><p style='position: fixed; top: 0'>Sheet</div>"

    for markup, region, markdown in [
        (f"<main>Main</main>{drawer}", "main", "Main"),
        (f"<main>Main</main>{sheet}", "modal", "Sheet"),
        ("<main hidden>Old</main><div role=main>New</div>Foot", "main", "New"),
        ("<main></main>Foot", "page", "Foot"),
        ("<main>One</main><main>Two</main>", "page", "One\nTwo"),
        ("", "page", ""),
    ]:
        await tab.evaluate(f"document.body.innerHTML = `{markup}`")
        reply = await tab.call("read_page")
        assert (reply["region"], reply["markdown"]) == (region, markdown)


async def test_a_grid_that_scrolls_and_a_table_with_another_role_are_tables(arc):
    tab = await arc.open(
        """<div role=grid><div role=row><b role=columnheader>Tree</b></div>
        <div tabindex=0><div role=row><b role=gridcell>Fig</b></div></div></div><hr>
        <table role=region><thead><tr><td>Code<tbody><tr><td>200</table>"""
    )

    markdown = (await tab.call("read_page"))["markdown"]

    assert "| Tree |\n|---|\n| Fig |" in markdown and "| Code |\n|---|\n| 200 |" in markdown
