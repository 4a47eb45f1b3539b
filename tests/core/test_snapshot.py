import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from arc_core.snapshot import Line, Node, folded, line
from arc_core.snapshot_parts import BadCursor, Changes, Cursor, fitted
from arc_core.snapshot_search import search

TREE = [
    [0, "", "list", 1],
    [1, "", "listitem", 2],
    [2, "Plum jam"],
    [1, "", "listitem", 3],
    [2, "Plum"],
    [2, "Plum", "link", 4, {"href": "/stone-fruit"}],
]
hostile = st.lists(st.sampled_from(['"', "\\", "\n", "\u2028", "[ref=e7]"]) | st.text()).map(
    "".join
)


def nodes(facts):
    return [Node(*fact) for fact in facts]


def texts(tree):
    return [line(node).text for node in tree]


def test_a_lone_text_names_what_holds_it():
    assert texts(folded(nodes(TREE))) == [
        "- list [ref=e1]",
        '  - listitem "Plum jam" [ref=e2]',
        "  - listitem [ref=e3]",
        '    - text "Plum"',
        '    - link "Plum" [ref=e4] href="/stone-fruit"',
    ]


def test_the_depth_limit_marks_what_lost_children():
    assert texts(folded(nodes(TREE), depth=1))[1:] == [
        '  - listitem "Plum jam" [ref=e2]',
        "  - listitem [ref=e3] (children omitted: depth limit)",
    ]


def test_the_parts_of_a_line_come_in_order():
    details = {"level": 2, "box": [1, 2, 3, 4], "value": "v" * 81, "unread": "it is navigating"}
    node = Node(0, "Title", "heading", 5, details | {"states": ["pressed", "focused"]})
    assert line(node).text == (
        f'- heading "Title" [level=2] [ref=e5] [box=1,2,3,4] [offscreen] value="{"v" * 79}…" '
        "(pressed, focused) (cross-origin, contents not inspected: it is navigating)"
    )


@given(hostile, hostile)
def test_no_text_forges_a_line_or_a_ref(name, value):
    text = line(Node(0, name, "link", 1, {"value": value, "href": value})).text
    assert len(text.splitlines()) == 1 and text.count("[ref=") == 1
    bare = re.sub(r' ?"(?:[^"\\]|\\.)*"', "", text)
    assert bare == "- link [ref=e1] value= href="


@given(st.lists(st.tuples(st.integers(1, 60), st.booleans())), st.integers(0, 400))
def test_parts_fit_their_budget_and_lose_nothing(shapes, budget):
    lines = [Line("x" * size, (n + 1) * has_ref) for n, (size, has_ref) in enumerate(shapes)]
    sent, cursor = [], Cursor()
    while rest := cursor.rest(lines):
        part = fitted(rest, budget, "Go on.")
        assert len(part.text) <= budget or len(part.sent) == 1
        assert (f"# truncated: {part.omitted} more" in part.text) == bool(part.omitted)
        sent += part.sent
        cursor = Cursor.parse(str(cursor.past(part.sent)))
    assert sent == lines


def test_a_cursor_that_is_malformed_or_lost_is_refused():
    with pytest.raises(BadCursor):
        Cursor.parse("page 2")
    with pytest.raises(BadCursor):
        Cursor(9, 1).rest([Line("- list [ref=e1]", 1)])


def test_a_diff_counts_repeats_and_ignores_order_and_depth():
    before, after = ([Line(text, 0) for text in side] for side in ("aab", ["c", "  b", "a"]))
    shown = [each.text for each in Changes.between(before, after).lines()]
    assert shown == ["## added or changed", "c", "## removed", "a"]


def test_a_search_keeps_the_best_match_when_only_one_fits():
    found = search(folded(nodes(TREE)), "PLUM", max_chars=0)
    assert (found.matches, found.returned) == (3, 1)
    assert found.text.splitlines() == texts(folded(nodes([TREE[0], TREE[3], TREE[5]])))


@pytest.mark.parametrize(
    ("query", "matches"), [("link plum", 1), ("stone", 1), ("ja\xadm", 1), ("text", 0), ("e4", 0)]
)
def test_a_search_reads_role_name_and_address_but_not_the_syntax(query, matches):
    assert search(folded(nodes(TREE)), query, 1000).matches == matches


def test_a_search_ignores_the_width_of_letters_and_optional_vowels():
    lines = nodes([[0, "ﾃﾞｰﾀ"], [0, "الكِتَـــاب"], [0, "שָׁלוֹם"]])
    for word in ("データ", "الكتاب", "שלום"):
        assert search(lines, word, 1000).matches == 1


def test_a_depth_that_leaves_no_node_gives_none():
    assert folded(nodes([[1, "Plum", "link", 1]]), depth=0) == []


def test_a_match_late_in_a_long_text_is_shown():
    found = search(nodes([[0, "pear " * 500 + "quince"]]), "quince", 600)

    assert "quince" in found.text and "…" in found.text and len(found.text) < 600
