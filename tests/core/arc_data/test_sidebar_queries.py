import pytest

from arc_core.arc_data.errors import SpaceNotIdentified
from arc_core.arc_data.sidebar import descend
from arc_core.arc_data.sidebar_file import parse_sidebar
from arc_core.arc_data.stale import find_stale, idle_days
from arc_core.arc_data.tree import cut_tree
from tests.arc_data.folders import NOW, SAMPLES, arc_time, encode, folder, item, one_space, tab


def sample(name):
    return parse_sidebar((SAMPLES / name / "StorableSidebar.json").read_bytes())


def test_a_space_is_found_by_id_or_by_trimmed_title_in_any_case():
    sidebar = sample("profiles")

    assert sidebar.find_space(" cLIENTS").title == "Clients "
    assert sidebar.find_space("thebrowser.company.defaultPersonalSpaceID").title is None
    assert [sidebar.title_identifies(space) for space in sidebar.spaces] == [0, 1, 1, 0, 0]


def test_twin_titles_are_refused_with_both_ids():
    sidebar = sample("profiles")

    with pytest.raises(SpaceNotIdentified, match=f"{sidebar.spaces[3].id}, {sidebar.spaces[4].id}"):
        sidebar.find_space("study")


def test_an_unknown_space_is_answered_with_the_known_ones():
    with pytest.raises(SpaceNotIdentified, match='defaultPersonalSpaceID, "Clients ", "pinned"'):
        sample("profiles").find_space("Nowhere")


@pytest.mark.parametrize(
    ("max_tabs", "shown"),
    [
        (1, ["a", "empty"]),
        (2, ["a", "empty", "full", "b"]),
        (3, ["a", "empty", "full", "b", "c", "easel"]),
    ],
)
def test_the_tree_ends_at_the_first_tab_that_does_not_fit(max_tabs, shown):
    items = {name: tab(name) for name in "abc"}
    items |= {"empty": folder("E"), "full": folder("F", "b", "c"), "easel": item({"easel": {}})}
    sidebar = parse_sidebar(encode(one_space(items, ["a", "empty", "full", "easel"])))

    tree = cut_tree(sidebar, None, max_tabs)

    assert [each.id for each in descend(tree.spaces[0].pinned)] == shown
    assert (tree.total_tabs, tree.returned_tabs, tree.folders) == (3, max_tabs, 2)


def test_top_apps_are_cut_first_and_belong_to_no_space():
    sidebar = sample("typical")

    assert [app.title for app in cut_tree(sidebar, None, 12).top_apps] == ["Inbox (3)"]
    work = cut_tree(sidebar, sidebar.find_space("Work"), 200)
    assert (len(work.spaces), work.top_apps, work.total_tabs) == (1, (), 4)


def test_stale_tabs_come_oldest_first_with_their_folders():
    found = find_stale(sample("typical"), None, 20, NOW)

    assert [(p.tab.title, p.location, p.folder, idle_days(p, NOW)) for p in found.stale] == [
        ('Rye "starter" notes', "pinned", "Recipes / Baking", 400),
        ("Soup", "pinned", "Recipes", 45),
        ("Calendar", "topApp", None, 30),
    ]
    assert (found.total_tabs, found.unknown_activity) == (13, 1)


def test_a_tab_with_no_recorded_activity_is_never_stale():
    sidebar = sample("typical")

    found = find_stale(sidebar, sidebar.find_space("work"), 0, NOW)

    assert (len(found.stale), found.unknown_activity) == (3, 1)


def test_a_tab_is_stale_from_the_moment_that_the_days_are_up():
    items = {"due": tab(active=arc_time(7)), "not yet": tab(active=arc_time(7) + 1)}

    found = find_stale(parse_sidebar(encode(one_space(items))), None, 7, NOW)

    assert [placed.tab.id for placed in found.stale] == ["due"]


def test_a_split_is_not_part_of_a_folder_path():
    items = {"f": folder(None, "s"), "s": item({"splitView": {}}, ["t"]), "t": tab()}

    assert parse_sidebar(encode(one_space(items, ["f"]))).tabs[0].folder == "(untitled folder)"


def test_duplicates_are_exact_urls_with_the_largest_group_first():
    urls = ["a:", "a:", "b:", "b:", "b:", "b:#x", None, None]
    items = {str(n): tab(url=url) for n, url in enumerate(urls)}

    groups = parse_sidebar(encode(one_space(items))).duplicates

    assert [(url, len(tabs)) for url, tabs in groups.items()] == [("b:", 3), ("a:", 2)]
