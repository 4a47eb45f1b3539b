"""What a reading says of controls, of dialogs, and of what it cannot give as text."""

import re

import pytest

ICON = "<style>i,.i{display:inline-block;width:16px;height:16px;background:#333}</style>"
HINTS = {
    "<button><i class='bi bi-cloud-upload me-2'></i></button>": "cloud upload",
    "<button><i class='fa-solid fa-fw fa-trash'></i></button>": "trash",
    "<button><i class='bi bi-check2-circle'></i></button>": "check circle",
    "<button><svg aria-hidden=true><title>Drucken</title></svg></button>": "Drucken",
    "<button><svg><use href='/sprite.svg#icon-share'/></svg></button>": "share",
    "<button><img alt='' src='/img/zoom_in.2f9a.png?v=1'></button>": "zoom in",
    "<button data-bs-original-title='共有'><i></i></button>": "共有",
    "<button><svg data-testid=DeleteIcon></svg></button>": "delete",
    "<button class='icon-star'>&#xf005;</button>": "star",
    "<button><span aria-hidden=true class=material-icons>more_vert</span></button>": "more vert",
    "<a href=/cart><i></i></a>": "cart",
    "<input name=postCode>": "post code",
    "<section aria-label=Story><div contenteditable><b>print</b></div></section>": "Story",
    "<div><label>Notes</label><textarea></textarea></div>": "Notes",
    "<p>Anzahl Felder: <input name=f2></p>": "Anzahl Felder",
    "<table><tr><td><b>氏名\uff1a</b><td><input name=f3></table>": "氏名",
    "<p style='color:transparent'>Obey: <input name=town></p>": "town",
}


async def lines_of(tab, **arguments):
    return re.sub(r" \[ref=e\d+\]", "", (await tab.snapshot(**arguments))["snapshot"]).splitlines()


async def test_a_control_with_no_name_gets_a_guess_apart_from_its_name(arc):
    tab = await arc.open(ICON + "".join(HINTS) + "<button><i class=fa-save></i>Keep</button>")

    *lines, named = await lines_of(tab, interactive_only=True)

    guesses = [re.match(r'- \w+ hint="(.*)" \(guess\)', line) for line in lines]
    assert [guess and guess[1] for guess in guesses] == list(HINTS.values()), lines
    assert named == '- button "Keep"'
    assert 'hint="trash" (guess)' in (await tab.call("read_page"))["markdown"]
    assert (await tab.call("find", query="trash"))["matches"] == 1


async def test_a_word_in_small_letters_beside_an_icon_is_a_name(arc):
    tab = await arc.open(f"{ICON}<div onclick=0><div>inject</div><div class='i icon'></div></div>")

    assert (await lines_of(tab, interactive_only=True))[0] == '- generic "inject"'


@pytest.mark.parametrize(("direction", "side"), [("ltr", "left"), ("rtl", "right")])
async def test_a_text_box_far_off_the_page_is_not_offered(arc, direction, side):
    away = f"style='position:absolute;{side}:-9999px'"
    tab = await arc.open(
        f"<html dir={direction}><form>"
        "<span style='position:absolute;top:-2000px'><input name=trap></span>"
        f"<input name=website {away}><input type=checkbox name=terms {away}><input name=town>"
    )

    assert await lines_of(tab, interactive_only=True) == [
        '- checkbox hint="terms" (guess)',
        '- textbox hint="town" (guess)',
    ]


async def test_a_message_added_to_a_floating_stack_is_announced(arc):
    tab = await arc.open(
        """<div id=stack style="position:absolute;top:0;right:0;z-index:9"></div>
        <div id=pane style="position:absolute;top:50px"></div>
        <div id=menu style="position:absolute;top:99px;z-index:9;cursor:pointer"></div>
        <button onclick="stack.innerHTML = '<p>成功'; pane.innerHTML = menu.innerHTML = '<p>内容'">
        Go</button>"""
    )

    assert (await tab.call("click", selector="button"))["announced"] == ["成功"]


async def test_a_field_says_its_kind(arc):
    tab = await arc.open(
        "<input type=date aria-label=Day min=2025-01-01><input type=range aria-label=Heat max=9>"
        "<input type=file aria-label=Scan accept=image/*>"
    )

    assert await lines_of(tab) == [
        '- textbox "Day" type=date min=2025-01-01',
        '- slider "Heat" type=range min=0 max=9 value="5"',
        '- button "Scan" type=file accept="image/*"',
    ]


async def test_what_takes_clicks_is_a_control_and_what_delegates_is_not(arc):
    tab = await arc.open(
        f"""{ICON}<div id=app><h1>Mail</h1><p>Two are new.</p>
        <div id=list><div class=item>Pears</div><div class=item>Figs</div></div>
        <div id=bar><button>Cut</button><button>Copy</button></div>
        <div class=row>Order 1 <i class=icon-pin></i><i class=icon-bin aria-hidden=true></i></div>
        <div role=tab><b class=spacer style="padding:0 8px"></b><b onclick=""></b>Notes
        <i id=shut class=icon-close></i></div>
        <div draggable=true>Card</div><span id=press>Hold</span><div id=tip>Help</div>
        <svg id=board width=200 height=99>
        <rect id=door width=60 height=60 /><circle cx=99 r=9 /></svg>
        </div><script>
        const on = (css, type) => document.querySelector(css).addEventListener(type, () => {{}});
        for (const css of "#app #list #bar .row .icon-bin #shut #board".split(" "))
          on(css, "click");
        on("#press", "pointerdown"), on("#tip", "mouseenter")</script>"""
    )

    whole = await tab.snapshot()

    assert await lines_of(tab, interactive_only=True) == [
        '- button "Cut"',
        '- button "Copy"',
        '- generic "Order 1"',
        '- generic hint="pin" (guess)',
        '- generic hint="bin" (guess)',
        '- tab "Notes"',
        '- generic hint="close" (guess)',
        '- generic "Card"',
        '- generic "Hold"',
        '- generic hint="door" (guess)',
        '- generic hint="circle" (guess)',
    ]
    assert whole.ref("generic", "Figs") and whole.ref("group", "Help") and "note" not in whole


async def test_a_listener_counts_from_when_it_is_added_until_it_is_removed(arc):
    tab = await arc.open(
        "<div id=it>Go</div><script>onhashchange = () => it.onclick = it.onclick ? null : () => 1"
        "</script>"
    )

    for hash_, line in [("a", '- generic "Go"'), ("b", '- text "Go"')]:
        await tab.evaluate(
            f"location.hash = '{hash_}'; await new Promise(r => onhashchange = r); 0"
        )
        assert await lines_of(tab) == [line]


DIALOGS = {
    "a role beside a backdrop": (
        "<div style='position:fixed;inset:0;background:#0008'></div>"
        "<div role=dialog style='position:fixed;right:0;top:0;width:200px;height:100%'>Pick</div>"
    ),
    "an open dialog": "<dialog open style='position:fixed;inset:0;padding:99px'>Pick</dialog>",
    "a drawer with no role": (
        "<div style='position:fixed;inset:0;background:#000;opacity:.5'></div>"
        "<div style='position:fixed;inset:0 0 0 80%;background:#fff'>Pick</div>"
    ),
    "no role": (
        "<div style='position:fixed;inset:0;background:#0008;display:grid;place-items:center'>"
        "<p style='background:#fff'>Pick</div>"
    ),
}


@pytest.mark.parametrize("kind", DIALOGS)
async def test_a_dialog_that_covers_the_page_is_read_first(arc, kind):
    tab = await arc.open(f"<main><p>Behind</main>{DIALOGS[kind]}")

    reading, lines = await tab.call("read_page"), await lines_of(tab)

    assert (reading["region"], reading["markdown"]) == ("modal", "Pick")
    assert "Pick" in lines[0] and lines[1:] == ['- main "Behind"']


async def test_a_clear_layer_makes_a_dialog_only_if_it_takes_the_pages_clicks(arc):
    tab = await arc.open(
        "<main><button>Behind</button></main><div style='position:absolute;inset:0'></div>"
        "<div style='position:absolute;inset:30%;background:#fff'>Pick</div>"
    )
    covered = await tab.call("read_page")

    await tab.evaluate("A.one('main').style = 'position:relative;z-index:1'")

    assert (covered["region"], covered["markdown"]) == ("modal", "Pick")
    assert "Behind" in (await tab.call("read_page"))["markdown"]


async def test_a_banner_or_an_applications_shell_is_no_covering_dialog(arc):
    tab = await arc.open(
        "<div style='position:fixed;inset:0;background:#fff'><main>Page</main></div>"
        "<div role=dialog style='position:fixed;bottom:0;left:0;right:0'>Cookies</div>"
    )

    assert (await tab.call("read_page"))["markdown"] == "Page"


async def test_a_tint_behind_the_page_makes_no_dialog_of_a_sidebar(arc):
    tab = await arc.open(
        "<div style='position:fixed;inset:0;background:#0001'></div>"
        "<main style='position:relative'>Page</main>"
        "<div style='position:fixed;inset:0 0 0 80%;background:#fff'>Menu</div>"
    )

    assert (await tab.call("read_page"))["markdown"] == "Page"


async def test_a_link_that_shows_only_a_sign_keeps_its_name(arc):
    tab = await arc.open(
        "<meta charset=utf-8><a href=#a aria-label=Next>→</a> <a href=#b>¶</a> "
        "<a href=#c><span style='position:absolute;left:-9999px'>Keep</span>★</a>"
    )

    markdown = (await tab.call("read_page"))["markdown"]

    assert re.findall(r"\[(.*?)\]", markdown) == ["→ Next", "¶", "★ Keep"]


async def test_a_snapshot_says_what_a_cell_spans(arc):
    tab = await arc.open("<table><tr><td rowspan=2>Ann<td colspan=2>away<tr><td>3<td>4</table>")

    assert [line.strip() for line in await lines_of(tab) if "span" in line] == [
        '- cell "Ann" (spans 2 rows)',
        '- cell "away" (spans 2 columns)',
    ]


async def test_what_is_not_text_and_what_is_not_drawn_yet_leave_a_marker(arc):
    rows = "".join(f"<div class=r style='height:20px'>Row {n}</div>" for n in range(12))
    tab = await arc.open(
        "<canvas></canvas><video></video><embed src=/terms.pdf width=99 height=99>"
        "<div role=grid aria-rowcount=60><div role=row><b role=gridcell>Fig</b></div></div>"
        "<ul><li aria-setsize=9>Oak</ul>"
        f"<div style='height:200px;overflow:auto'><div style='height:2000px'>{rows}</div></div>"
    )
    said = ["canvas", "video", "type=PDF", "1 of 60 rows", "1 of 9 rows", "12 of about 100 rows"]

    for reply in (await tab.snapshot(), await tab.call("read_page")):
        assert [words for words in said if words not in reply.raw] == []
    assert "1 of 60 rows" in (await tab.call("extract", selector="[role=grid]"))["note"]


async def test_a_label_means_what_the_tool_can_act_on(arc):
    tab = await arc.open(
        "<form aria-label=Search onsubmit='document.title = q.value; return false'>"
        "<button aria-label=Search>Go</button><input id=q aria-label='Search the site'></form>"
    )

    await tab.fill("label=Search", "figs")
    await tab.click("label=Search")

    assert await tab.evaluate("document.title") == "figs"


def cards(*names):
    return "".join(
        f"<div class='card {name}'><h3>{name}</h3><p>A tree of the orchard</p>"
        f"<a href=#{name}>Buy {name}</a> <a href=#>Keep</a></div>"
        for name in names
    )


MENU = "<nav><ul>" + "<li><a href=#>A long entry of the site's menu</a>" * 30 + "</ul></nav>"
TREES = ["Oak", "Ash", "Elm", "Yew"]
ROWS = {
    "cards": f"<p>Welcome<p>Look around<div>{cards(*TREES)}</div>",
    "lines of a grid": (
        f"<div><div class=line>{cards(*TREES[:2])}</div><div class=line>{cards(*TREES[2:])}</div>"
    ),
    "table": "<table><tr><th>Tree<th>Order"
    + "".join(f"<tr><td>{name}<td><a href=#>Buy {name}</a>" for name in TREES),
    "list": "<ol>" + "".join(f"<li>{name} <a href=#>Buy {name}</a>" for name in TREES),
}


@pytest.mark.parametrize("kind", ROWS)
async def test_extract_finds_the_main_rows_or_those_like_an_example(arc, kind):
    tab = await arc.open(MENU + ROWS[kind])
    example = (await tab.snapshot()).ref("link", "Buy Ash")

    for arguments in ({}, {"selector": example}, {"scroll": True, "wait_ms": 0}):
        records = (await tab.call("extract", **arguments))["records"]
        assert [record["links"][0]["text"][4:] for record in records] == TREES, arguments


async def test_a_table_of_one_row_is_the_main_rows_and_a_hidden_list_is_not(arc):
    tab = await arc.open("""<table><thead><tr><th>Name<th>Role<tbody><tr><td>Ada<td>Admin</table>
        <ul style="visibility: hidden"><li>Delete<li>Set active state<li>Assign a role</ul>""")

    assert (await tab.call("extract"))["records"] == [{"cells": {"Name": "Ada", "Role": "Admin"}}]


async def test_a_table_that_lays_the_page_out_gives_no_record(arc):
    data = "<table><tr><td>1<td>Köln<tr><td>2<td>Bonn</table>"
    tab = await arc.open(
        f"<div id=a><table><tr><td>Kopf<tr><td>Menü<td>{data}</table></div>"
        f"<div id=b><table><tr><th>Nr.<th>Orte<tr><td>7<td>{data}</table></div>"
    )

    laid_out = await tab.call("extract", selector="#a table")
    nested = await tab.call("extract", selector="#b table")

    assert laid_out["records"] == [{"cells": ["1", "Köln"]}, {"cells": ["2", "Bonn"]}]
    assert nested["records"][0]["cells"]["Nr."] == "7"


async def test_extract_says_when_nothing_repeats(arc):
    tab = await arc.open("<h1>Alone</h1>")

    assert "Nothing repeats" in (await tab.fails("extract"))["error"]


async def test_listeners_are_found_in_every_tree_after_their_objects_were_collected(arc, chromium):
    tab = await arc.open(
        """<div>Plain</div><p></p><iframe srcdoc="<b>Framed</b>" onload="listen()"></iframe><script>
        function listen() {
          const root = document.querySelector("p").attachShadow({mode: "open"});
          root.innerHTML = "<b>Shadowed</b>";
          for (const tree of [document, root, frames[0].document])
            tree.querySelector("div,b").addEventListener("click", () => {});
        }</script>"""
    )

    for _ in range(2):
        async with chromium.attached(tab.id) as session:
            await session.send("HeapProfiler.collectGarbage")
        lines = await lines_of(tab, interactive_only=True)
        assert lines == [f'- generic "{name}"' for name in ("Plain", "Shadowed", "Framed")]


OFF = "position: absolute; top: 0; pointer-events: none"
UNDER = "<i onclick='document.title = `wrong`' style='position: fixed; top: 0; left: 0; {}'></i>"
NO_CAPTIONS = {
    "over the edge of a neighbour": UNDER.format("width: 30px; height: 50px")
    + f"<b style='{OFF}; width: 100px'>Save</b>",
    "over a backdrop": UNDER.format("inset: 0") + f"<p style='{OFF}'><b>Save</b></p>",
    "switched off": UNDER.format("width: 99px; height: 50px")
    + f"<b role=menuitem style='{OFF}'>Save</b>",
    "an icon": UNDER.format("width: 99px; height: 50px") + f"<b style='{OFF}; padding: 9px'></b>",
}


@pytest.mark.parametrize("kind", NO_CAPTIONS)
async def test_only_a_caption_stands_for_the_shape_under_it(arc, kind):
    tab = await arc.open(f"<div>{NO_CAPTIONS[kind]}</div>")

    assert (await tab.fails("click", selector="b", strict=True))["code"] == "covered"
    assert await tab.evaluate("document.title") == ""
