"""Each format is read back by a parser that knows nothing of ours."""

import json

import bookmarks_parser
import pytest
from hypothesis import given
from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from arc_core.arc_data.export.outline import label, outline
from arc_core.arc_data.export.report import export_sidebar
from arc_core.arc_data.sidebar import Tab, descend
from arc_core.arc_data.sidebar_file import parse_sidebar
from tests.arc_data.folders import READABLE, SAMPLES, answers, encode, one_space, tab
from tests.arc_data.strategies import sidebars


def sample(name):
    return parse_sidebar((SAMPLES / name / "StorableSidebar.json").read_bytes())


@pytest.fixture(scope="module")
def imported(tmp_path_factory):
    file = tmp_path_factory.mktemp("export") / "bookmarks.html"

    def shape(nodes):
        return [
            (node["title"], node["url"] if "url" in node else shape(node.get("children", [])))
            for node in nodes
        ]

    def read_back(sidebar):
        file.write_bytes(export_sidebar(sidebar, "html").text.encode())
        [menu] = bookmarks_parser.parse(file)
        return shape(menu["children"])

    return read_back


def bookmarkable(items):
    return [
        (label(item), item.url if isinstance(item, Tab) else bookmarkable(item.children))
        for item in items
        if (
            item.url
            if isinstance(item, Tab)
            else item.children or item.kind in ("folder", "splitView", "tabGroup")
        )
    ]


def links(tree):
    for title, target in tree:
        yield from [(title, target)] if isinstance(target, str) else links(target)


def test_bookmarks_keep_spaces_sections_folders_and_order(imported):
    def titles(tree):
        return [t if isinstance(below, str) else {t: titles(below)} for t, below in tree]

    recipes = {"Recipes": ["Soup", {"Baking": ['Rye "starter" notes']}, "Crème brûlée 🍮"]}
    assert titles(imported(sample("typical"))) == [
        {"Top Apps": ["Inbox (3)", "Calendar"]},
        {
            "Home": [
                {"Pinned": ["Seed catalogue", recipes, "Library loans"]},
                {"Unpinned": ["Bus times", "Seed catalogue"]},
            ]
        },
        {
            "Work": [
                {"Pinned": ["Board", "Handbook"]},
                {"Unpinned": ["Build 4411 failed", "Local preview"]},
            ]
        },
    ]


@pytest.mark.parametrize("name", READABLE)
def test_the_bookmarks_of_a_sample_are_its_expected_tabs(imported, name):
    expected, tabs = answers(name, "expected"), answers(name, "details")["tabs"]
    ids = expected["topApps"] + [i for s in expected["spaces"] for i in s["pinned"] + s["unpinned"]]

    tree = imported(sample(name))

    assert list(links(tree)) == [
        (tabs[i]["title"] or tabs[i]["url"], tabs[i]["url"]) for i in ids if tabs[i]["url"]
    ]
    assert tree == bookmarkable(outline(sample(name)))


@given(sidebars())
def test_any_sidebar_reads_back_from_its_bookmarks_as_the_same_tree(imported, generated):
    sidebar = parse_sidebar(encode(generated[0]))

    assert imported(sidebar) == bookmarkable(outline(sidebar))


def test_a_bookmark_is_one_line_with_only_the_entities_that_chromium_knows():
    sidebar = parse_sidebar(encode(one_space({"t": tab("It's <b>", 'x:"&')})))

    lines = export_sidebar(sidebar, "html").text.splitlines()

    assert '<DT><A HREF="x:&quot;&amp;">It&#39;s &lt;b&gt;</A>' in map(str.strip, lines)


def markdown_lines(sidebar):
    """(text, link) for each heading and list item, given that none holds any other markup."""
    parser = MarkdownIt("commonmark").enable(["strikethrough", "table"])
    parser.normalizeLink = lambda url: url
    nodes = list(SyntaxTreeNode(parser.parse(export_sidebar(sidebar, "markdown").text)).walk())
    plain = {"root", "heading", "bullet_list", "list_item", "paragraph", "inline", "text", "link"}
    assert {node.type for node in nodes} <= plain
    return [
        (
            "".join(part.content for part in line.walk() if part.type == "text"),
            next((part.attrs["href"] for part in line.walk() if part.type == "link"), None),
        )
        for line in nodes
        if line.type == "inline"
    ]


@given(sidebars())
def test_titles_stay_text_in_markdown(generated):
    sidebar = parse_sidebar(encode(generated[0]))

    _, *lines = markdown_lines(sidebar)

    for (text, link), item in zip(lines, descend(outline(sidebar)), strict=True):
        assert link == getattr(item, "url", None)
        kinds = ("", " (easel)", " (note)", " (notYetInvented)")
        assert text in [label(item) + kind for kind in kinds]


def test_markdown_nests_folders_under_headings():
    text = export_sidebar(sample("typical"), "markdown").text

    assert "## Home\n\n### Pinned\n\n- [Seed catalogue](<https://garden.example.com/" in text
    assert '\n  - Baking\n    - [Rye "starter" notes](<https://food.example.com/rye#day-3>)' in text


def test_a_bookmarklet_is_kept_in_markdown_but_is_no_link():
    sidebar = parse_sidebar(encode(one_space({"t": tab("Run", "Java\tScript:go(1)")})))

    assert markdown_lines(sidebar)[-1] == ("Run: Java\tScript:go(1)", None)


def test_json_keeps_ids_kinds_and_times():
    document = json.loads(export_sidebar(sample("item-kinds"), "json").text)

    pinned = document["spaces"][0]["pinned"]
    assert (document["version"], document["topApps"]) == (1, [])
    assert pinned[1]["id"] == "866FBA67-098C-4810-9432-A998A63F2D5E"
    assert pinned[1]["lastActiveAt"] == "2026-09-26T00:00:00.326Z"
    assert [n["title"] for n in pinned if n["kind"] == "easel"] == ["Kitchen mood board"]


def test_the_report_names_what_was_not_carried():
    export = export_sidebar(sample("item-kinds"), "html")

    assert export.carried == "1 space, 5 folders, 18 tabs and 0 top apps"
    assert [line.partition(" (")[0] for line in export.not_carried] == [
        "1 other item",
        "1 easel: 'Kitchen mood board'",
        "1 note: 'Packing list'",
        "1 tab with no address: 'No address saved'",
        "1 tab in no space",
        "1 item missing or damaged in Arc's file",
    ]


def test_a_plain_sidebar_is_carried_whole():
    export = export_sidebar(sample("typical"), "markdown")

    assert export.carried == "2 spaces, 2 folders, 11 tabs and 2 top apps"
    assert export.not_carried == ()
