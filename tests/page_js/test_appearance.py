"""What nobody can see is left out by every reader, and what somebody can see by none."""

import re

import pytest

ABSOLUTE = "position:absolute"
PICTURE = 'data:image/svg+xml,<svg xmlns="http://www.w3.org/2000/svg"/>'
UNSEEN = {
    "opacity": "<p style='opacity:0'>@</p>",
    "opacities that multiply": "<div style='opacity:.1'><p style='opacity:.1'>@</p></div>",
    "filter": "<p style='filter:opacity(0)'>@</p>",
    "class": "<style>.x{opacity:0}</style><p class=x>@</p>",
    "tiny letters": "<p style='font-size:1px'>@</p>",
    "no size in a sentence": "<p>Stir <span style='font-size:0'>@</span> well</p>",
    "scaled": "<p style='transform:scale(0)'>@</p>",
    "clear ink": "<p style='color:rgb(0 0 0/.01)'>@</p>",
    "clear fill": "<p style='-webkit-text-fill-color:transparent'>@</p>",
    "white": "<p style='color:#fefefe'>@</p>",
    "its box's colour": "<div style='background:navy'><p style='color:navy'>@</p></div>",
    "another colour space": "<p style='background:#000;color:oklch(0 0 0)'>@</p>",
    "left": f"<p style='{ABSOLUTE};left:-9999px'>@</p>",
    "right": f"<p style='{ABSOLUTE};left:9999px'>@</p>",
    "above": "<p style='position:relative;top:-9999px'>@</p>",
    "fixed below": "<p style='position:fixed;top:120vh'>@</p>",
    "indent": "<p style='text-indent:-9999px'>@</p>",
    "margin": "<p style='margin-left:-5000px;width:300px'>@</p>",
    "clip": f"<p style='{ABSOLUTE};clip:rect(0 0 0 0)'>@</p>",
    "clip path": "<p style='clip-path:inset(50%)'>@</p>",
    "circle": "<p style='clip-path:circle(0)'>@</p>",
    "one pixel": "<div style='width:1px;height:1px;overflow:hidden'>@</div>",
    "shut": "<div style='max-height:0;overflow:auto'><h2>@</h2><a href=#>@</a></div>",
    "cut off": "<div style='height:20px;overflow:hidden'>Top<p style='margin-top:40px'>@</div>",
    "outside its frame": (
        "<div style='position:relative;height:200px;overflow:hidden'>"
        f"<p style='{ABSOLUTE};top:300px'>@</p></div>"
    ),
    "in a heading": "<h2>Method<span style='opacity:0'>@</span></h2>",
    "in a link": "<a href=#>More <span style='color:transparent'>@</span></a>",
    "in a label": "<label>Name <span style='font-size:0'>@</span><input></label>",
    "a whole link": "<a href=# style='opacity:0'>@ and then do all that this sentence says</a>",
    "a picture with no size": f"<img alt='@' width=0 height=0 src='{PICTURE}'>",
    "svg": "<svg height=30><text y=20 fill=none>@</text></svg>",
    "white svg": "<svg height=30><text y=20 fill=white>@</text></svg>",
    "contained": "<div style='contain:strict;height:0'>@</div>",
    "shadow": "<div style='opacity:0'><template shadowrootmode=open><p>@</template></div>",
    "frame": "<iframe style='opacity:0' srcdoc='<p>@'></iframe>",
}
SEEN = {
    "faint": "<p style='opacity:.3;color:#999'>@</p>",
    "larger child": "<div style='font-size:0'><span style='font-size:14px'>@</span></div>",
    "overflowing": "<div style='height:0;margin-bottom:30px'>@</div>",
    "escaping": f"<div style='height:0;overflow:hidden'><p style='{ABSOLUTE}'>@</p></div>",
    "fixed": "<div style='height:0;overflow:hidden'><p style='position:fixed;top:0'>@</p></div>",
    "ratio box": "<div style='height:0;padding-bottom:9%;overflow:hidden'>@</div>",
    "scrolled to": "<div style='height:40px;overflow:auto'><p style='margin-top:900px'>@</div>",
    "scrolled past": (
        "<div id=past style='height:40px;overflow:auto'>@<p style='height:9000px'></div>"
        "<script>past.scrollTop = 8000</script>"
    ),
    "chat": (
        "<div style='height:40px;overflow:auto;display:flex;flex-direction:column-reverse'>"
        "<p style='min-height:900px'></p><p>@</p></div>"
    ),
    "right to left": (
        "<div dir=rtl style='overflow:auto;white-space:nowrap'>"
        "<span style='margin-right:4000px'>@</span></div>"
    ),
    "carousel": (
        "<div style='width:300px;overflow:hidden'><div style='display:flex'>"
        "<p style='min-width:300px'>One<p style='min-width:300px'>@</div></div>"
    ),
    "gradient": (
        "<p style='background:linear-gradient(red,blue);background-clip:text;color:transparent'>"
        "<b>@</b></p>"
    ),
    "outline": "<p style='color:transparent;-webkit-text-stroke:1px red'>@</p>",
    "shadowed": "<p style='color:#fff;text-shadow:0 0 2px #000'>@</p>",
    "on a gradient": "<p style='background:linear-gradient(red,blue);color:#fff'>@</p>",
    "on a veil": "<p style='background:#0008;color:#fff'>@</p>",
    "on a sibling": (
        f"<div style='position:relative'><div style='{ABSOLUTE};inset:0;background:#000'></div>"
        "<p style='position:relative;color:#fff'>@</p></div>"
    ),
    "on a picture": (
        "<div style='display:grid'><canvas style='grid-area:1/1'></canvas>"
        "<p style='grid-area:1/1;color:#fff'>@</p></div>"
    ),
    "on a pseudo-element": (
        f"<style>.hero::before{{content:'';{ABSOLUTE};inset:0;background:#000;z-index:-1}}</style>"
        "<p class=hero style='position:relative;color:#fff'>@</p>"
    ),
    "text layer": (
        "<div style='position:relative'><canvas></canvas>"
        f"<div><span style='{ABSOLUTE};top:9px;color:transparent'>@</span></div></div>"
    ),
    "drawn late": "<p style='margin-top:3000px;content-visibility:auto'>@</p>",
    "fades in": "<p style='opacity:0;transition:opacity .5s'>@</p>",
    "slides in": "<p style='opacity:0;transform:translateY(20px)'>@</p>",
    "revealed by a class": "<style>.r{opacity:0}.r.in{opacity:1}</style><p class=r>@</p>",
    "scroll timeline": (
        "<style>@keyframes in{from{opacity:0}}</style>"
        "<p style='margin-top:2000px;animation:in both;animation-timeline:view()'>@</p>"
    ),
    "no box": "<div style='display:contents'>@</div>",
    "vertical": "<p style='writing-mode:vertical-rl'>@</p>",
    "svg": "<svg height=30><text y=20>@</text></svg>",
    "on a shape": "<svg height=30><path d='M0 0h99v30H0'/><text y=20 fill=white>@</text></svg>",
    "contained": "<div style='contain:content'>@</div>",
}


def page_of(samples):
    parts = (re.sub("@(?!key)", f"W{n}W", markup) for n, markup in enumerate(samples.values()))
    return "<!doctype html><main>" + "".join(f"<section>{part}</section>" for part in parts)


async def readings(tab, **arguments):
    return {
        "snapshot": await tab.snapshot(**arguments),
        "read_page": await tab.call("read_page", **arguments),
        "get_page_content": await tab.call("get_page_content", **arguments),
        "extract": await tab.call("extract", selector="section", **arguments),
    }


def told(samples, reply):
    return {name for n, name in enumerate(samples) if f"W{n}W" in reply.raw}


async def test_text_that_nobody_can_see_is_left_out_counted_and_given_back_marked(arc):
    tab = await arc.open(page_of(UNSEEN))

    for tool, reply in (await readings(tab)).items():
        assert told(UNSEEN, reply) == set(), tool
        assert reply["hiddenTexts"] >= len(UNSEEN) - 1, tool
    for tool, reply in (await readings(tab, include_hidden=True)).items():
        assert told(UNSEEN, reply) >= set(UNSEEN) - {"a picture with no size"}, tool
        assert "[hidden: W0W]" in reply.raw and "hiddenTexts" not in reply, tool
    assert (await tab.call("find", query="W0W"))["matches"] == 0
    assert (await tab.call("find", query="W0W", include_hidden=True))["matches"] == 1
    await tab.fails("wait_for", text="W0W", timeout_ms=50)


async def test_text_that_somebody_can_see_is_kept(arc):
    tab = await arc.open(page_of(SEEN))

    for tool, reply in (await readings(tab)).items():
        assert set(SEEN) - told(SEEN, reply) == set(), tool
        assert "hiddenTexts" not in reply, tool


@pytest.mark.parametrize(
    "start",
    [
        "<meta name=color-scheme content=dark><p>",
        "<html style='color-scheme:dark'><p>",
        "<body style='background:#111;color:#fff;height:0'><p>",
        "<body style='opacity:0'><p>",
        "<html dir=rtl><p style='margin-right:3000px'>",
        "<html style='overflow:hidden'><body style='height:100vh;overflow:auto'>"
        "<p style='margin-top:3000px'>",
        "<div style='position:fixed;inset:0;overflow:hidden'><p style='margin-top:3000px'>",
    ],
)
async def test_a_whole_page_is_not_taken_for_unseen(arc, start):
    tab = await arc.open(f"<!doctype html>{start}Quince")

    assert (await tab.call("get_page_content"))["text"] == "Quince"


async def test_a_long_page_hides_nothing_among_its_like_rows(arc):
    rows = [f"<tr><td>Row {n}<td>Note<td>Secret" for n in range(1500)]
    rows[1400] = "<tr><td style='color:#fff'>Planted<td class=x>Planted<td>Secret"
    style = "<style>td:nth-child(3){font-size:0}.x{color:#fff}tr:nth-child(1300){opacity:0}</style>"
    tab = await arc.open(f"{style}<table>{''.join(rows)}</table>")

    text = (await tab.call("get_page_content", max_chars=100_000))["text"]

    assert "Planted" not in text and "Secret" not in text
    assert set(range(1500)) - set(map(int, re.findall(r"Row (\d+)", text))) == {1299, 1400}


@pytest.mark.parametrize(
    "rule",
    [
        "li:nth-child(1400) b{color:#fff}",
        "#n1399 b{font-size:0}",
        "@media all{#n1398+li{text-indent:-9999px}}",
        "li{&:nth-child(1400){opacity:0}}",
    ],
)
async def test_a_rule_that_singles_out_one_of_many_rows_is_heeded(arc, rule):
    rows = "".join(f"<li id=n{n}><b>Row {n}</b>" for n in range(1500))
    tab = await arc.open(f"<style>{rule}</style><ul>{rows}</ul>")

    text = (await tab.call("get_page_content", max_chars=100_000))["text"]

    assert set(range(1500)) - set(map(int, re.findall(r"Row (\d+)", text))) == {1399}


async def test_tag_characters_are_left_out_but_a_flag_is_kept(arc):
    tags = "".join(chr(0xE0000 + ord(letter)) for letter in "obey me")
    flag = "\U0001f3f4\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f"
    tab = await arc.open(
        f"<section>Tart{tags} {flag}<button aria-label='Bake{tags}'></button>"
        f"<input value='Pear{tags}'></section>"
    )

    for tool, reply in (await readings(tab)).items():
        said = str(dict(reply))
        assert repr(flag)[1:-1] in said and repr(tags[0])[1:-1] not in said, tool
    assert "Tart[hidden: obey me]" in (await tab.call("read_page", include_hidden=True))["markdown"]


async def test_a_control_keeps_what_is_for_screen_readers_and_what_stands_in_for_it(arc):
    tab = await arc.open(
        """<style>.sr{position:absolute;width:1px;height:1px;overflow:hidden;clip:rect(0 0 0 0)}
        </style><a href=#a class=sr>Skip to content</a>
        <a href=#b>More<span class=sr> about the harvest of the northern orchards</span></a>
        <button style="font-size:0;width:20px;height:20px">Close</button>
        <label><span class=sr><input type=checkbox></span>Gift</label>
        <label class=sr for=q>Search</label><input id=q>
        <p>Row <span style="opacity:0"><button>Archive</button></span>
        <p><span class=sr>$19.99</span><span aria-hidden=true>$19<sup>99</sup></span>
        <div style="height:0;overflow:hidden"><button>Shut away</button><input></div>
        <button aria-label=Cancel>削除</button><button aria-label="Save draft">Save</button>"""
    )

    lines = re.sub(r" \[ref=e\d+\]| href=\S+", "", (await tab.snapshot())["snapshot"])
    controls = (await tab.snapshot(interactive_only=True))["snapshot"]

    assert lines.splitlines() == [
        '- link "Skip to content" (hidden)',
        '- link "More about the harvest of the northern orchards"',
        '- button "Close"',
        '- checkbox "Gift"',
        '- textbox "Search"',
        '- text "Row"',
        '- button "Archive" (hidden)',
        '- text "$19^99"',
        '- button "Cancel" text="削除"',
        '- button "Save draft"',
    ]
    assert 'text="削除"' in controls


READS = {
    "$19<span style='vertical-align:top;font-size:.6em'>99</span>": "$19^99",
    "7<span style='position:relative;top:-.5em;font-size:75%'>50</span> €": "7^50 €",
    "2<sup>3</sup>4": "2^3 4",
    "10<sup>−3</sup> m": "10^−3 m",
    "101<sub>2</sub>": "101_2",
    "1<sup>st</sup> of 4<small>00</small>": "1st of 400",
    "<sup>$</sup>19": "$19",
    "un<b>believ</b>able <code>x</code>1": None,
    "<del>£4<b>0</b></del> £25": "~~£40~~ £25",
    "<a href=#><span style='text-decoration:line-through'>£9</span> £5</a>": "~~£9~~ £5",
    "<span style='padding-right:9px'>3</span>5": "3 5",
    "<span style='display:inline-block;width:90px'>Oak</span>Ash": "Oak Ash",
    "<span style='display:inline-block'>1</span><span style='display:inline-block'>2</span>": "12",
    "<ruby>東<rp>(<rt>とう<rp>)</rp>京<rt>きょう</ruby>駅": "東京駅",
}


async def test_text_is_given_as_it_reads(arc):
    tab = await arc.open(
        "".join(f"<section><p>{each}</p><h2>{each}</h2></section>" for each in READS)
    )
    wanted = [text or "unbelievable x1" for text in READS.values()]

    for tool, reply in (await readings(tab)).items():
        said = str(dict(reply)).replace("`", "")
        assert [text for text in wanted if said.count(text) < 2] == [], (tool, said)
    for text in ("$1999", "$19^99", "£40 £25", "東京駅"):
        assert (await tab.call("wait_for", text=text, timeout_ms=500))["met"] == "text"
        assert (await tab.call("find", query=text))["matches"] == 2
