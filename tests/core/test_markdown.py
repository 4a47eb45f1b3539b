import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from arc_core.markdown import Block, refs_in, rendered, renumbered, unread_frames, with_frame
from arc_core.markdown_parts import Bookmark, part
from arc_core.snapshot_parts import BadCursor

HOSTILE = st.lists(
    st.sampled_from([*'[]()`|\\#>-=" \n', "ref", "re", "f=", "=e7", "e7", "\u200d", "```", "a"]),
    min_size=1,
).map("".join)


def markdown(*blocks):
    return "".join(rendered(blocks))


def parsed(text):
    return MarkdownIt("commonmark").enable("table").parse(text)


@given(HOSTILE, HOSTILE, st.sampled_from(["line", "heading", "code", "head"]))
def test_no_text_spells_a_ref(one, other, kind):
    more = {"value": one, "options": [other]}
    control = {"role": "combobox", "name": one + other, "ref": 2, "more": more}
    pieces = [one, other, [one, "", 1], [other, "", 1], control, [one, "code", 0], other]

    text = markdown(Block(kind, pieces, 1)).replace("\u200d", "")

    assert re.findall(r"ref=e\d+", text) == ["ref=e1", "ref=e2"]


@given(HOSTILE.map(lambda text: f"a{text}a"))
def test_a_parser_gives_code_back_as_it_was(code):
    (fence,) = parsed(markdown(Block("code", [code], "sh")))

    assert fence.info == "sh"
    assert fence.content.replace("\\", "") == code.replace("\\", "") + "\n"


@given(HOSTILE)
def test_text_makes_no_heading_list_quote_or_fence(text):
    kinds = {token.type for token in parsed(markdown(Block("paragraph", [f"a\n{text}"])))}

    assert not kinds & {"heading_open", "bullet_list_open", "blockquote_open", "fence"}


def test_a_parser_loses_no_cell_of_a_ragged_table():
    text = markdown(Block("head", ["a"]), Block("row", ["b|c", None, None, "d\ne"]))

    cells = [token.content for token in parsed(text) if token.type == "inline"]

    assert cells == ["a", "", "", "b|c", "", "d<br>e"]


@pytest.mark.parametrize(
    ("text", "label"), [("[1]", "[1]"), ("a] [b", r"a\] \[b"), ("C:\\", r"C:\\"), ("a\nb", "a b")]
)
def test_a_links_text_cannot_end_it(text, label):
    assert markdown(Block("line", [[text, "", 4]])) == f"[{label}](ref=e4)"


def test_a_control_counts_the_options_left_out_and_a_frame_says_that_it_is_unread():
    select = {"role": "combobox", "name": "", "ref": 1, "more": {"moreOptions": 3}}
    frame = {"role": "iframe", "name": "Pay", "ref": 2, "more": {"opaque": True}}

    assert markdown(Block("line", [select, " ", frame])) == (
        '[combobox ref=e1 and 3 more] [iframe "Pay" ref=e2 (cross-origin: give its ref as scope)]'
    )


WORDS = st.sampled_from(["word", " ", "\n", "[a b](ref=e123)", '[button "x" ref=e45]'])


@given(st.lists(st.lists(WORDS, min_size=1).map("".join), min_size=1), st.integers(1, 80))
def test_parts_make_up_the_whole_and_split_no_ref(texts, max_chars):
    parts, rest, start = [], texts, Bookmark("a")
    while start:
        text, start = part(rest, start, max_chars, whole=True)
        parts.append(text)
        if start:
            rest, start = rest[start.block :], Bookmark.parse(str(start))

    assert "".join(parts) == "".join(texts)
    assert all(0 < len(text) <= max(max_chars, len("ref=e123)")) for text in parts)
    refs = [ref for text in parts for ref in re.findall(r"ref=e\d+", text)]
    assert refs == re.findall(r"ref=e\d+", "".join(texts))


def test_the_last_block_of_an_unfinished_reading_waits_for_the_next_part():
    assert part(["a\n", "b"], Bookmark("r"), 50, whole=False) == ("a\n", Bookmark("r", 1))


def test_a_cursor_into_text_that_has_changed_is_refused():
    _, cursor = part(["one two three"], Bookmark("r"), 8, whole=True)

    with pytest.raises(BadCursor):
        part(["zero one two three"], cursor, 8, whole=True)
    with pytest.raises(BadCursor):
        Bookmark.parse("e3+1")


def test_refs_are_listed_once_and_renumbered_in_links_and_controls():
    button, plain = {"role": "button", "name": "Go", "ref": 2}, {"role": "meter", "name": ""}
    block = Block("row", ["See ", ("this", "", 1), None, button, plain, ("this", "", 1)])

    anew = renumbered(block, {1: 7, 2: 8})

    assert (refs_in([block]), refs_in([anew])) == ([1, 2], [7, 8])
    assert markdown(anew) == '| See [this](ref=e7) | [button "Go" ref=e8][meter][this](ref=e7) |'


def test_a_control_shows_its_states():
    box = {"role": "checkbox", "name": "Tea", "more": {"states": ["checked", "disabled"]}}

    assert markdown(Block("line", [box])) == '[checkbox "Tea" (checked, disabled)]'


def test_lists_and_quotes_nest_and_a_rule_stands_apart():
    text = markdown(
        Block("line", ["one\nmore"], nest=["1"]),
        Block("line", ["inner"], nest=["1", "-"], kept=1),
        Block("paragraph", ["said"], nest=[">"]),
        Block("paragraph", ["again"], nest=[">"], kept=1),
        Block("rule", []),
    )

    assert text == "1. one\n   more\n   - inner\n\n> said\n>\n> again\n\n***"


def test_a_frame_of_another_origin_is_filled_in_where_it_stands():
    frame = {"role": "iframe", "name": "Pay", "ref": 3, "more": {"opaque": True}}
    blocks = [Block("paragraph", [frame]), Block("paragraph", ["After"])]
    text = markdown(*blocks)

    filled = with_frame(text, 3, "Card \\1\n")

    assert (unread_frames(blocks, text), unread_frames(blocks, filled)) == ([3], [])
    assert filled == '[iframe "Pay" ref=e3]\n\nCard \\1\n\n[end of iframe ref=e3]\n\nAfter'
