"""What a ref survives, on pages of many shapes and scripts. `@x@` is a button for the item x."""

import re

import pytest

from tests.support.redrawing import draw, meanings


def each(template, rows, around="*"):
    """Rows are parted by commas and their values by `|`. The first value is the item."""
    values = [row.split("|") for row in rows.split(",")]
    drawn = (
        template.format(*row, n=n).replace("@@", f"@{row[0]}@") for n, row in enumerate(values)
    )
    return around.replace("*", "".join(drawn))


def change(template, before, after, around="*"):
    return each(template, before, around), each(template, after, around)


def turn(template, before="1001", after="1002"):
    return change(template, before, after)


TABLE, LIST = "<table>*</table>", "<ul>*</ul>"
TWO, THREE = "<tr><td>{1}<td>{2}<td>@@", "<tr><td>{1}<td>{2}<td>{3}<td>@@"
LINK = "<a data-truth={0} href=#>{1}</a>"
RAISED = "style='position: absolute; z-index: 9; right: 0'"

# The first item has gone or cannot be told, so its ref is refused.
REFUSED = {
    "a line above a form": turn(
        "<section><p>支払い {0}</p><form><label>理由 <input></label>@@</form>"
    ),
    "a line above a nested section": turn("<main><p>دفعة {0}</p><section><h3>إجراءات</h3>@@"),
    "a title under a toolbar": turn(
        "<div><div>@@<button>⋯</button></div><h2>Письмо {0}</h2></div>"
    ),
    "a title under an icon": turn(
        "<div><button data-truth={0}><svg></svg></button><h2>Письмо {0}</h2></div>"
    ),
    "a raised list that names the item": turn(f"<ul {RAISED}><li>{{0}}</ul><p>Details</p>@@"),
    "a raised list of rows that differ by their links": turn(
        f"<ul {RAISED}><li><a href=/doc/{{0}}>Report</a>@@</ul>"
    ),
    "a number drawn digit by digit": change(
        "<section><p>Zahlung <span aria-hidden=true>{1}</span></p>@@</section>",
        "17|<b>1</b><b>7</b>",
        "117|<b>1</b><b>1</b><b>7</b>",
    ),
    "a title outside main": turn("<header><h1>{0}</h1></header><main><p>Details</p>@@</main>"),
    "actions in a list": turn("<p>{0}</p><ul><li>@@<li><button>Void</button></ul>"),
    "actions with captions": turn(
        "<p>{0}</p><div><p>Send it back</p>@@</div><div><p>Drop it</p><button>Void</button></div>"
    ),
    "a table of properties": turn("<table><tr><td>Nr.<td>{0}<tr><td>Status<td>bezahlt @@</table>"),
    "a list of properties": change("<dl><dt>Nr.<dd>{0}<dt>Summe<dd>{1}</dl>@@", "1|40", "2|41"),
    "a picker beside its action": turn("<button>{0} ▾</button>@@"),
    "an edit form": turn("<h2>Edit</h2><p><label>Id <input value={0}></label><p>@@"),
    "a picture's description": turn("<img alt='Photo {0}' width=9 height=9>@@"),
    "a region's label": turn("<div aria-label='Order {0}'><p>Items</p><ul><li>Tea @@</ul></div>"),
    "a bold line over the same rows": turn(
        "<div><div style='font-weight: 700'>{0}</div><ul><li>Tea @@<li>Jam <button>Go</button></ul>"
    ),
    "a heading over the same keyed rows": turn(
        "<h2>Team {0}</h2><ul><li data-id=u7>Ada @@<li data-id=u3>Bo <button>Go</button></ul>"
    ),
    "a dialog's title over the same rows": turn(
        "<div role=dialog><p>Share {0}</p><ul><li>Ada @@<li>Bo <button>Go</button></ul></div>"
    ),
    "a dialog's last line": turn("<div role=alertdialog><h2>确定?</h2>@@<p>删除 {0}</p></div>"),
    "a dialog with no role": turn("<div class=modal><b>למחוק?</b><p>{0}</p><div>@@</div></div>"),
    "a wizard that hides its steps": (
        "<div><p>Alpha</p><p hidden>Beta</p></div>@a@",
        "<div><p hidden>Alpha</p><p>Beta</p></div>@b@",
    ),
    "a title in a shadow root": turn(
        "<x-pane><template shadowrootmode=open><p>{0}</p><slot></slot></template>@@</x-pane>"
    ),
    "panes with keys of their own": turn("<section id=p data-id=p><h2>{0}</h2>@@</section><hr>"),
    "like panels that both turn": (
        "<div><h2>Payment 11</h2>@a@</div><div><h2>Client 5</h2><button>Ban</button></div>",
        "<div><h2>Payment 12</h2>@b@</div><div><h2>Client 6</h2><button>Ban</button></div>",
    ),
    "a page of other names": change(TWO, "a|Ada|Admin,b|Bo|Guest", "c|Cy|Admin,d|Di|Guest", TABLE),
    "a page of other numbers": change(
        TWO, "a|1001|2 min,b|1002|3 h", "c|1011|5 min,d|1012|4 h", TABLE
    ),
    "other ids with the same sums": change(
        TWO, "a|101|$20,b|102|$30", "c|111|$20,d|112|$30", TABLE
    ),
    "numbered rows of other ids": change(
        TWO, "a|11|R-501,b|12|R-502", "c|11|R-733,d|12|R-734", TABLE
    ),
    "a page on which two clients recur": change(
        TWO,
        "a|Ada|51,b|Bo|52,c|Cy|53,d|Di|54,e|Ed|55",
        "f|Ada|61,g|Bo|62,h|Fe|63,i|Gu|64,j|Hu|65",
        TABLE,
    ),
    "one id among ticking ages": change(
        THREE, "a|Ada|#17|2分,b|Bo|#18|5分", "c|Ada|#19|3分,b|Bo|#18|6分", TABLE
    ),
    "one id in a ticking line": change(
        "<li>{1} @@", "a|Ada 17 2 min,b|Bo 18 5 min", "c|Ada 19 3 min,b|Bo 18 6 min", LIST
    ),
    "a count in one row alone": change(TWO, "a|Ada|2,b|Bo|5", "c|Ada|3,b|Bo|5", TABLE),
    "keys that are positions": change(
        "<li data-id=r{n}>{1} @@", "a|Oak,b|Ash", "c|Elm,b|Ash", LIST
    ),
    "keys that all rows share": change("<li data-id=g9>{1} @@", "a|Oak,b|Ash", "c|Elm,b|Ash", LIST),
    "a virtual list's indexes": change(
        "<div data-key=4{n} style='transform: translateY({n}px)'>{1} @@</div>",
        "a|Oak,b|Ash",
        "c|Elm,b|Ash",
    ),
    "a shift under offset indexes": change(
        "<li data-key=4{n}>{1} @@", "a|Oak,b|Ash,c|Elm", "b|Ash,c|Elm,d|Yew", LIST
    ),
    "the same words under another link": change(
        "<li><a href=/d/{0}>Untitled</a> @@", "57,93", "64,93", LIST
    ),
    "one of two namesakes while ages tick": change(
        TWO, "a|Ada|5,b|Ada|6,c|Bo|1,d|Cy|9", "b|Ada|7,c|Bo|2,d|Cy|10", TABLE
    ),
    "columns of a price table": (
        "<table><tr><th>Free<th>Pro<tr><td>@a@<td>@b@</table>",
        "<table><tr><th>Team<th>Pro<tr><td>@c@<td>@b@</table>",
    ),
    "a card's list of properties": change(
        "<article><ul><li>{0}<li>@@</ul></article>", "Oak,Ash", "Elm,Ash"
    ),
    "a title under the toolbar of main": turn("<main><div>@@</div><h1>Mail {0}</h1></main>"),
    "like panels with keys": tuple(
        f"<div data-id=left><h2>{n}</h2>@{n}@</div>"
        "<div data-id=right><h2>Help</h2><button>Ask</button>"
        for n in ("Oak", "Ash")
    ),
    "ids that stay with the nodes of a page that turns": change(
        "<li>{1} <b data-tip-id={2}>i</b> @@", "a|Oak|x7,b|Ash|k31", "c|Elm|x7,d|Yew|k31", LIST
    ),
    "ids that stay with the nodes of rows that shift": change(
        "<li data-id={2}>{1} @@", "a|Oak|x7,b|Ash|k31", "b|Ash|x7,c|Yew|k31", LIST
    ),
    "a pane goes and its like stays": (
        "<section><h2>Note</h2><p>@a@</section><aside><h2>Note</h2>@b@</aside>",
        "<aside><h2>Note</h2>@b@</aside>",
    ),
    "the title of the section before": turn(
        "<main><section><h2>Zahlung {0}</h2><p>x</section><section><h2>Aktionen</h2>@@</main>"
    ),
    "tools beside main": turn("<main><h1>課題 {0}</h1></main><aside><h3>操作</h3>@@</aside>"),
    "actions in a nav": turn("<main><h1>{0}</h1><nav>@@<button>Fork</button></nav></main>"),
    "a breadcrumb": turn("<main><nav>Home / {0}</nav><section><h2>Danger</h2>@@</section></main>"),
    "a title in an editor": turn("<section><h1 contenteditable>{0}</h1>@@</section>"),
    "a dialog's editor": turn("<dialog open><h2>Edit</h2><div contenteditable>{0}</div>@@"),
    "a dialog's secret field": turn("<dialog open><h2>Key</h2><input type=password value={0}>@@"),
    "a dialog that is named outside": turn(
        "<h2 id=t>{0}</h2><div role=dialog aria-labelledby=t><p>Sure?</p>@@</div>"
    ),
    "an option's words": turn("<section><select><option value=0>{0}</select>@@</section>"),
    "a time with an empty date": turn("<h2><time datetime=''>{0}</time></h2>@@"),
    "the panel of another tab": change(
        "<div role=tablist><b role=tab aria-selected={1}>orders</b><b role=tab aria-selected={2}"
        ">prod</b></div><div role=tabpanel><p>Danger</p>@@</div>",
        "a|true|false",
        "b|false|true",
    ),
    "a row that heads a group": turn(
        "<table><tr><th colspan=2>{0}<tr><td>Tea<td>@@<tr><td>Jam<td><button>Go</button></table>"
    ),
    **{
        f"positions spelt {key}": change(
            f"<li data-key={key}>{{1}} @@", "a|Oak,b|Ash,e|Fir", "c|Elm,b|Ash,e|Fir", LIST
        )
        for key in ("{n}0", "row-{n}-col-0")
    },
    "keys that stay while every row turns": change(
        "<li data-key={2}>{1} @@", "a|Oak|p,b|Ash|q", "c|Elm|p,d|Yew|q", LIST
    ),
}

# Every item is still there, and every ref reaches its own.
HELD = {
    "ages in Arabic digits": change(
        TWO, "a|سارة|منذ ٣ دقائق,b|عمر|منذ ٥ دقائق", "a|سارة|منذ ٤ دقائق,b|عمر|منذ ٦ دقائق", TABLE
    ),
    "clocks": change(TWO, "a|김|00:41,b|이|12:59", "a|김|00:42,b|이|13:00", TABLE),
    "ages before names": change(
        TWO,
        "a|vor 2 Minuten|Ada,b|vor 3 Minuten|Bo",
        "a|vor 3 Minuten|Ada,b|vor 4 Minuten|Bo",
        TABLE,
    ),
    "ages before long ids": change(
        TWO, "a|2 s|#4471,b|9 s|#5120", "a|3 s|#4471,b|10 s|#5120", TABLE
    ),
    "an age that had no number": change(
        TWO, "a|Ada|gerade eben,b|Bo|vor 3 Min.", "a|Ada|vor 1 Min.,b|Bo|vor 4 Min.", TABLE
    ),
    "ages in two rows of four": change(
        TWO, "a|A|1 m,b|B|7 m,c|C|2 d,d|D|3 d", "a|A|2 m,b|B|8 m,c|C|2 d,d|D|3 d", TABLE
    ),
    "ages in the line of the name": change(
        "<li>{1} @@", "a|山田 2分前,b|佐藤 5分前", "a|山田 3分前,b|佐藤 6分前", LIST
    ),
    "ages of numbered builds": change(
        "<li>{1} @@", "a|Build 17 (2 s),b|Build 18 (5 s)", "a|Build 17 (3 s),b|Build 18 (6 s)", LIST
    ),
    "ages beside one sender's subjects": change(
        THREE, "a|Ada|Tea|1 m,b|Ada|Jam|2 m", "a|Ada|Tea|2 m,b|Ada|Jam|3 m", TABLE
    ),
    "ages and a sort": change(
        TWO, "a|Ada|2 m,b|Bo|5 m,c|Cy|9 m", "c|Cy|10 m,a|Ada|3 m,b|Bo|6 m", TABLE
    ),
    "ages beside links": change(
        f"<div>{LINK} <i>{{2}}</i></div>", "a|Ada|2 m,b|Bo|5 m", "a|Ada|3 m,b|Bo|6 m"
    ),
    "ages in a grid of roles": change(
        "<div role=row><div role=cell>{1}</div><div role=cell>{2}</div>@@</div>",
        "a|Ada|2,b|Bo|5",
        "a|Ada|3,b|Bo|6",
    ),
    "counts in the buttons": change(
        "<li>{1} <button data-truth={0}>♥ {2}</button>", "a|Ada|2,b|Bo|5", "a|Ada|3,b|Bo|7", LIST
    ),
    "statuses that move on together": change(
        TWO, "a|api|queued,b|web|queued", "a|api|running,b|web|running", TABLE
    ),
    "one age with its time": change(
        "<li>{1} <time datetime=2031-0{2}>{3}</time> @@",
        "a|Ada|1|now,b|Bo|2|May",
        "a|Ada|1|1 m,b|Bo|2|May",
        LIST,
    ),
    "one status in a keyed row": change(
        "<li data-id={0}>{1} <i>{2}</i> @@",
        "a7f|Oak|open,9c|Ash|open",
        "a7f|Oak|paid,9c|Ash|open",
        LIST,
    ),
    "a new title under consecutive ids": change(
        "<li data-id={0}>{1} @@", "41|Oak,42|Ash", "41|Elm,42|Ash", LIST
    ),
    "a new title under the same link": change(
        "<li><a href=/d/{0}>{1}</a> @@", "57|Draft,93|Notes", "57|Plan,93|Notes", LIST
    ),
    "twins with keys are sorted": change("<li data-id={0}>Untitled @@", "57,93", "93,57", LIST),
    "cards flow into other lines": (
        "<div><div>Oak @a@</div><div>Ash @b@</div></div>"
        "<div><div>Elm @c@</div><div>Yew @d@</div></div>",
        "<div><div>Yew @d@</div><div>Oak @a@</div></div>"
        "<div><div>Ash @b@</div><div>Elm @c@</div></div>",
    ),
    "a count over the list": (
        "<p>2 found</p><ul><li>Oak @a@<li>Ash @b@</ul>",
        "<p>3 found</p><ul><li>Elm @c@<li>Oak @a@<li>Ash @b@</ul>",
    ),
    "unread mail over keyed rows": tuple(
        f"<h1>受信箱（{n}）</h1><ul><li data-id=x>Oak @a@<li data-id=y>Ash @b@</ul>" for n in (9, 8)
    ),
    "a clock outside the pane": change(
        "<header>12:0{1}</header><main><h2>Oak</h2>@@</main>", "a|1", "a|2"
    ),
    "a clock in the pane before": change(
        "<section><p>12:0{1}</section><section><p>Oak</p>@@</section>", "a|1", "a|2"
    ),
    "a timer in the pane": change("<p>Oak <span role=timer>{1}</span></p>@@", "a|59", "a|58"),
    "a result below": change("<h2>Oak</h2>@@<p>{1}</p>", "a|idle", "a|saved"),
    "an age takes over a neighbour's, under terms": change(
        "<dt>{1}<dd>{2} @@", "a|Ada|1 m,b|Bo|2 m", "a|Ada|2 m,b|Bo|3 m", "<dl>*</dl>"
    ),
    "an age takes over a neighbour's, in second lines": change(
        "<tr><td>{1}<tr><td>{2} @@", "a|Ada|1 m,b|Bo|2 m", "a|Ada|2 m,b|Bo|3 m", TABLE
    ),
    "seconds carry": change(TWO, "a|Ada|59s,b|Bo|1m 3s", "a|Ada|1m 0s,b|Bo|1m 4s", TABLE),
    "a price turns down": change(
        TWO, "a|Oak|+1%,b|Ash|-3%,c|Elm|+2%", "a|Oak|±0%,b|Ash|-4%,c|Elm|+5%", TABLE
    ),
    "names of two columns": change(
        THREE,
        "a|web|eu|1,b|web|us|2,c|db|eu|3,d|db|us|4",
        "a|web|eu|6,b|web|us|7,c|db|eu|8,d|db|us|9",
        TABLE,
    ),
    "a name changes its class while ages tick": change(
        "<li><b class={2}>{1}</b> <i>{3} m</i> @@",
        "a|Ada|unread|1,b|Bo|read|8",
        "a|Ada|read|2,b|Bo|read|9",
        LIST,
    ),
    "an icon link loses a class": change(
        "<p>Oak</p><a class='{1} x' data-truth=a href=/a><svg></svg></a>", "a|on", "a|"
    ),
    "a badge in the site's menu": change(
        "<nav><a data-truth=a href=/a>受信 {1}</a><a data-truth=b href=/b>送信</a>", "a|1", "a|2"
    ),
    "a tip behind a panel whose icon comes before its title": change(
        "<p>{1}</p><x-tour><button data-truth={0}><svg></svg></button><h2>ようこそ</h2></x-tour>",
        "a|Drag a node",
        "a|Press Enter",
    ),
    "a menu with no role opens": tuple(
        f"<ul {RAISED} {shut}><li><a href=#>編集</a><li><a href=#>表示</a></ul><p>Oak</p>@a@"
        for shut in ("hidden", "")
    ),
    "an alert appears": (
        "<p>Oak</p><div></div>@a@",
        "<p>Oak</p><div role=alert>Try again</div>@a@",
    ),
    "a master list beside a turning pane": tuple(
        f"<ul><li>Oak @a@<li>Ash @b@</ul><div><h2>{name}</h2></div>" for name in ("Oak", "Ash")
    ),
}


def drawn(markup):
    return re.sub(r"@(\w+)@", r"<button data-truth=\1>Go</button>", markup)


@pytest.fixture(scope="module")
async def stage(running_agent):
    tab = await running_agent.open("redraws.html")
    running_agent.opened.remove(tab.id)
    yield tab
    await tab.call("close_tab")


async def before_and_after(stage, scenes, how):
    await draw(stage, drawn(scenes[0]))
    meant = await meanings(stage)
    return list(meant.values()), await draw(stage, drawn(scenes[1]), how, meant)


@pytest.mark.parametrize("how", ["recycled", "replaced"])
@pytest.mark.parametrize("shape", REFUSED)
async def test_a_ref_is_refused_when_its_place_may_show_another_item(stage, shape, how):
    meant, reached = await before_and_after(stage, REFUSED[shape], how)

    assert reached[0] is None
    assert all(item in (own, None) for own, item in zip(meant, reached, strict=True))


@pytest.mark.parametrize("how", ["recycled", "replaced"])
@pytest.mark.parametrize("shape", HELD)
async def test_a_ref_holds_while_its_item_is_evidently_the_same(stage, shape, how):
    meant, reached = await before_and_after(stage, HELD[shape], how)

    assert reached == meant != []


async def test_a_button_that_shows_under_the_pointer_changes_no_item(stage):
    row = "<ul><li>Oak @a@<button %s>Pin</button><li>Ash @b@<button hidden>Pin</button></ul>"

    meant, reached = await before_and_after(stage, (row % "hidden", row % ""), "recycled")

    assert reached == meant == ["a", "b"]


async def test_a_pane_of_main_is_about_its_route_and_the_rest_of_the_page_is_not(stage):
    page = drawn("<header>@a@</header><main><h1>Settings</h1>@b@</main>")
    await draw(stage, page)
    meant = await meanings(stage)

    await stage.evaluate("location.hash = '#/orders-prod'")

    assert await draw(stage, page, "recycled", meant) == ["a", None]


async def test_writing_in_an_editor_keeps_the_refs_of_its_dialog(arc):
    tab = await arc.open("<dialog open><div contenteditable>Hi</div><button>Send</button></dialog>")
    send = (await tab.snapshot()).ref("button", "Send")

    await tab.fill("div", "Hello")

    assert (await tab.click(send))["clicked"]["text"] == "Send"


async def test_refs_far_down_a_long_table_and_below_it_hold(stage):
    rows = each("<tr><td>Row {0}<td>@@", ",".join(map(str, range(1500))), TABLE) + "@end@"
    await draw(stage, drawn(rows))
    text = (await stage.snapshot(interactive_only=True, max_chars=10**6))["snapshot"]
    refs = re.findall(r"\[ref=(e\d+)\]", text)

    reached = await draw(stage, drawn(rows), "replaced", [refs[0], refs[1400], refs[-1]])

    assert reached == ["0", "1400", "end"]
