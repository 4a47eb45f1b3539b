from arc_core.tabs import Space, Tab, Window, list_once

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
    assert [row.in_agent_window for row in rows] == [False, False, True]
