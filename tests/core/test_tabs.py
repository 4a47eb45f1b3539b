import pytest

from arc_core.tabs import (
    Space,
    SpaceNotFound,
    Tab,
    Window,
    find_space,
    list_once,
    tab_ids,
    users_front,
)

MAIL, NEWS, OURS = (Tab(name, name, f"https://{name}.test/", "unpinned") for name in "mno")


def test_tabs_that_every_window_lists_appear_once_and_ours_under_the_agent_window():
    everything = (MAIL, NEWS, OURS)
    agents = Window("agent", everything, OURS.id, is_agents=True)
    users = Window("user", everything, NEWS.id, False, (Space("s", "Work", (MAIL.id,), True),))

    rows = list_once([agents, users], owned={OURS.id})

    assert [(row.tab, row.window_id, row.space, row.is_active) for row in rows] == [
        (MAIL, "user", "Work", False),
        (NEWS, "user", None, True),
        (OURS, "agent", None, False),
    ]
    assert tab_ids([agents, users]) == [MAIL.id, NEWS.id, OURS.id]
    assert [row.in_agent_window for row in rows] == [False, False, True]


def test_the_agent_window_is_the_front_one_only_when_the_user_has_none():
    agents, users = Window("agent", (), None, True), Window("user", (), None, False)

    assert [users_front(each) for each in ([agents, users], [agents], [])] == [users, agents, None]


def test_a_space_is_found_by_its_id_before_its_exact_title():
    work, odd = Space("1", "Work", (), True), Space("2", "1", (), False)

    assert find_space([odd, work], "1") == find_space([odd, work], "Work") == work
    with pytest.raises(SpaceNotFound, match='There are: "1", "Work"'):
        find_space([odd, work], "work")


def test_only_the_front_windows_selected_tab_is_active():
    windows = [Window(tab.id, (tab,), tab.id, is_agents=False) for tab in (NEWS, MAIL)]

    assert [row.tab for row in list_once(windows, owned=()) if row.is_active] == [NEWS]
