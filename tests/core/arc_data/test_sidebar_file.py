import pytest
from hypothesis import given
from hypothesis import strategies as st

from arc_core.arc_data.errors import ArcDataError, DataDamaged
from arc_core.arc_data.export.report import export_sidebar
from arc_core.arc_data.sidebar import Branch, descend
from arc_core.arc_data.sidebar_file import MAX_DEPTH, parse_sidebar
from arc_core.arc_data.stale import find_stale
from arc_core.arc_data.tree import cut_tree
from tests.arc_data.folders import NOW, encode, folder, item, one_space, root, sidebar_of, tab
from tests.arc_data.strategies import damaged, sidebars


def parse(document, may_read=None):
    return parse_sidebar(encode(document), may_read=may_read)


def tab_ids(sidebar):
    return [placed.tab.id for placed in sidebar.tabs]


def rooted(*names):
    return {name: tab(name) for name in names} | {f"{name}-root": root(name) for name in names}


@given(sidebars())
def test_each_reachable_tab_is_given_exactly_once(generated):
    document, items, roots = generated
    reachable = set(roots)
    for _ in items:
        reachable |= {child for each in reachable for child in items[each]["childrenIds"]}
        reachable &= items.keys()
    tabs = {each for each in items if "tab" in items[each]["data"]}

    sidebar = parse(document)

    assert sorted(tab_ids(sidebar)) == sorted(tabs & reachable)
    assert sidebar.tabs_elsewhere == len(tabs - reachable)
    assert cut_tree(sidebar, None, 2000).total_tabs == len(tabs & reachable)


@given(sidebars().flatmap(lambda generated: damaged(generated[0])), st.integers(1, 5))
def test_any_mutation_gives_an_answer_or_an_error_that_names_the_file(raw, max_tabs):
    try:
        sidebar = parse_sidebar(raw)
    except ArcDataError as error:
        assert "StorableSidebar.json" in str(error)
        return
    tabs = len(sidebar.tabs)
    assert cut_tree(sidebar, None, max_tabs).returned_tabs == min(max_tabs, tabs)
    assert find_stale(sidebar, None, 7, NOW).total_tabs == tabs
    for format in ("html", "markdown", "json"):
        assert export_sidebar(sidebar, format).text.encode()


@pytest.mark.parametrize(
    ("containers", "cause"),
    [
        (None, '"containers"'),
        ([{"littleBrowser": {"_0": "x"}}, {"spaces": [], "items": []}], '"global"'),
        ([{"global": {}}, {"items": []}], '"spaces"'),
        ([{"global": {}}, {"spaces": ["s", None], "items": []}], '"spaces"'),
        ([{"global": {}}, {"spaces": [], "items": ["only a key"]}], '"items"'),
        ([{"global": {}}, {"spaces": [], "items": [{}, "swapped"]}], '"items"'),
    ],
)
def test_a_broken_frame_is_an_error_and_not_an_empty_sidebar(containers, cause):
    with pytest.raises(DataDamaged, match=cause):
        parse({"version": 1, "sidebar": {"containers": containers}})


def test_damaged_items_are_counted_and_the_rest_survive():
    items = {
        "null": None,
        "no-data": {"childrenIds": ["inside"]},
        "inside": tab("Inside"),
        "bad-children": tab("Kept") | {"childrenIds": 7},
    }

    sidebar = parse(one_space(items, ["null", "absent", ["list"], "no-data", "bad-children"]))

    assert tab_ids(sidebar) == ["inside", "bad-children"]
    assert sidebar.damaged == 5


def test_the_roots_of_single_windows_follow_the_shared_one():
    markers = [
        *({"unpinned": {"_0": {"desktop": {"_0": "window"}}}}, "a-root"),
        *({"unpinned": {"_0": {"shared": {}}}}, "z-root"),
    ]

    sidebar = parse(sidebar_of(rooted("a", "z"), {"s": {"newContainerIDs": markers}}))

    assert [each.id for each in sidebar.spaces[0].unpinned.items] == ["z", "a"]


def test_the_old_list_of_roots_is_used_only_for_what_the_new_one_lacks():
    space = {
        "newContainerIDs": [{"pinned": {}}, "new-root"],
        "containerIDs": ["pinned", "old-root", "unpinned", "only-root"],
    }

    assert tab_ids(parse(sidebar_of(rooted("new", "old", "only"), {"s": space}))) == ["new", "only"]


def test_a_marker_counts_only_at_a_key_position():
    items = {"pinned": root("a"), "a": tab("A")}
    space = {"containerIDs": ["unpinned", "pinned", "pinned", "never-made"]}

    sidebar = parse(sidebar_of(items, {"s": space}))

    assert [(placed.tab.id, placed.location) for placed in sidebar.tabs] == [("a", "unpinned")]
    assert sidebar.damaged == 0


def test_both_spellings_of_the_default_profile_are_one_profile():
    top_apps = [{"default": True}, "a-root", {"default": {}}, "b-root"]

    sidebar = parse(sidebar_of(rooted("a", "b"), {"s": {"profile": {"default": {}}}}, top_apps))

    assert tab_ids(sidebar) == ["a", "b"]


def test_very_deep_nesting_keeps_every_tab_in_order():
    items = {f"f{n}": folder("Deep", f"f{n + 1}", f"t{n}") for n in range(3000)}
    items |= {f"t{n}": tab("Tab") for n in range(3000)} | {"f3000": folder("Last")}

    sidebar = parse(one_space(items, ["f0"]))

    assert tab_ids(sidebar) == [f"t{n}" for n in reversed(range(3000))]
    assert sidebar.lifted == 3000 - MAX_DEPTH
    assert "nesting below" in export_sidebar(sidebar, "json").not_carried[0]


def test_a_second_key_beside_the_kind_changes_nothing():
    items = {"f": item({"aNewFlag": {}, "list": {}}, ["t"]), "t": item({"a": 1, "tab": {}})}

    outer, inner = descend(parse(one_space(items, ["f"])).spaces[0].pinned.items)

    assert outer == Branch("f", "folder", None, (inner,))
    assert inner.id == "t"


def test_a_forbidden_tab_is_counted_and_its_permitted_child_stays():
    items = {
        "bank": tab("Bank", "https://bank.example/", ["peek"]),
        "peek": tab("Peek", "https://open.example/"),
        "blank": tab("No address"),
    }

    sidebar = parse(one_space(items, ["bank", "blank"]), lambda url: "bank" not in url)

    assert tab_ids(sidebar) == ["peek", "blank"]
    assert sidebar.spaces[0].pinned.blocked == 1
