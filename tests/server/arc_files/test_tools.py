"""The four tools through a real client, on a server that has no browser and no osascript."""

import os
import shutil
import time
from pathlib import Path

import pytest

from tests.arc_data.folders import (
    READABLE,
    answers,
    arc_time,
    contents,
    copy_sample,
    encode,
    flat,
    folder,
    one_space,
    tab,
    write_history,
)
from tests.support.agent import CONTRACT, start_agent

TOOLS = ["sidebar_tree", "find_stale_tabs", "search_archive", "search_history"]


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("home")


@pytest.fixture(scope="module")
async def agent(home):
    environ = {
        "HOME": str(home),
        "PATH": str(home / "no programs"),
        "LC_ALL": "C",
        "ARC_MCP_CDP": "0",
        "ARC_MCP_ARC_DATA_DIR": "~/Arc",
        "ARC_MCP_ALLOW_HISTORY": "1",
    }
    async with start_agent(environ) as agent:
        yield agent


@pytest.fixture
def arc(home):
    (home / "Arc").mkdir()
    yield home / "Arc"
    shutil.rmtree(home / "Arc")


def walk(nodes):
    for node in nodes:
        yield node
        yield from walk(node.get("children", []))


def tab_ids(nodes):
    return [node["id"] for node in walk(nodes) if node["kind"] == "tab"]


def all_nodes(tree):
    sections = [space[name] for space in tree["spaces"] for name in ("pinned", "unpinned")]
    return [node for section in [*sections, tree["topApps"]] for node in walk(section)]


def to_the_second(row, *keys):
    return {
        key: row[key][:19] + "Z" if key.endswith("At") and row[key] else row[key] for key in keys
    }


async def test_the_tools_are_advertised_as_the_contract_has_them(agent):
    listed = {tool.name: tool for tool in (await agent.client.list_tools()).tools}

    for name in TOOLS:
        advertised = {
            argument: {k: v for k, v in schema.items() if k != "description"} | {"required": False}
            for argument, schema in listed[name].input_schema["properties"].items()
        }
        assert advertised == CONTRACT[name]["arguments"]


@pytest.mark.parametrize("name", READABLE)
async def test_the_sidebar_of_a_sample_is_as_expected(agent, arc, name):
    before = contents(copy_sample(name, arc))
    expected, details = answers(name, "expected"), answers(name, "details")

    tree = await agent.call("sidebar_tree")
    stale = await agent.call("find_stale_tabs", days=0)

    assert expected["spaces"] == [
        {"title": s["title"], "pinned": tab_ids(s["pinned"]), "unpinned": tab_ids(s["unpinned"])}
        for s in tree["spaces"]
    ]
    assert expected["topApps"] == tab_ids(tree["topApps"])
    assert details["tabs"] == {
        node["id"]: to_the_second(node, "title", "url", "lastActiveAt")
        for node in all_nodes(tree)
        if node["kind"] == "tab"
    }
    assert details["otherItems"] == {
        node["id"]: {"kind": node["kind"].replace("folder", "list"), "title": node["title"]}
        for node in all_nodes(tree)
        if node["kind"] != "tab"
    }
    assert tree["totalTabs"] == tree["returnedTabs"] == stale["totalTabs"] == len(details["tabs"])
    assert stale["unknownActivity"] == sum(not t["lastActiveAt"] for t in details["tabs"].values())
    assert not [app for app in details["unusedTopApps"] if app in tree.raw + stale.raw]
    assert contents(arc) == before


@pytest.mark.parametrize("name", [*READABLE, "truncated-sidebar"])
async def test_the_archive_of_a_sample_is_as_expected(agent, arc, name):
    copy_sample(name, arc)
    details = answers(name, "details")["archive"]
    order = answers(name, "expected").get("archive", details)

    reply = await agent.call("search_archive")

    assert [details[each] for each in order] == [
        to_the_second(row, "title", "url", "lastActiveAt", "archivedAt", "reason")
        | {"source": row["from"]}
        for row in reply["results"]
    ]
    assert reply["archiveSize"] == reply["matchCount"] == len(details)


@pytest.mark.parametrize("name", ["typical", "profiles"])
async def test_the_history_of_a_sample_is_as_expected(agent, arc, name):
    before = contents(copy_sample(name, arc))

    for profile, expected in answers(name, "details")["history"].items():
        ever = {"profile": profile, "since_days": 3650}
        rows = (await agent.call("search_history", **ever))["results"]
        assert expected["pages"] == [
            to_the_second(row, "url", "title", "lastVisitedAt") for row in rows
        ]
        for query, urls in expected.get("queries", {}).items():
            rows = (await agent.call("search_history", query=query, **ever))["results"]
            assert [row["url"] for row in rows] == urls

    assert contents(arc) == before


@pytest.mark.parametrize(
    ("name", "tools"), [("truncated-sidebar", TOOLS[:2]), ("future-version", TOOLS[:3])]
)
async def test_an_unreadable_sample_fails_as_expected_and_stops_no_other_file(
    agent, arc, name, tools
):
    write_history(copy_sample(name, arc), [("a:", "A", [1])], now=time.time())

    for tool in TOOLS:
        reply = await agent.attempt(tool)
        assert reply.ok == (tool not in tools)
        assert reply.ok or answers(name, "expected")["error"] in reply["error"]


async def test_as_of_is_when_arc_saved_and_an_old_file_is_called_old(agent, arc):
    os.utime(copy_sample("typical", arc) / "StorableSidebar.json", (0, 1_000_000_000.5))

    reply = await agent.call("sidebar_tree")

    assert reply["asOf"] == "2001-09-09T01:46:40.500Z"
    assert "days ago" in reply["note"]


async def test_a_cut_tree_says_how_to_get_the_rest_and_can_leave_urls_out(agent, arc):
    copy_sample("item-kinds", arc)

    reply = await agent.call("sidebar_tree", space="everything", max_items="4", include_urls=False)

    assert (reply["returnedTabs"], reply["totalTabs"], reply["truncated"]) == (4, 19, True)
    assert "max_items" in reply["note"]
    assert "example.com" not in reply.raw


async def test_a_very_deep_tree_reaches_the_client(agent, arc):
    items = {f"f{n}": folder("Deep", f"f{n + 1}") for n in range(1500)} | {"f1500": tab("End")}
    (arc / "StorableSidebar.json").write_bytes(encode(one_space(items, ["f0"])))

    reply = await agent.call("sidebar_tree")

    assert tab_ids(reply["spaces"][0]["pinned"]) == ["f1500"]
    assert "Below level" in reply["note"]


async def test_with_no_browser_match_live_still_gives_the_tree(agent, arc):
    copy_sample("typical", arc)

    reply = await agent.call("sidebar_tree", match_live=True)

    assert reply["liveError"]
    assert reply["returnedTabs"] == 13
    assert '"live"' not in reply.raw


async def test_a_stale_tab_is_given_with_its_place_and_its_duplicates(agent, arc):
    def idle(title, url, days):
        return tab(title, url, active=arc_time(days, time.time()))

    items = {"old": idle("Old", "a:", 30), "new": idle("New", "a:", 1), "mid": idle("Mid", "b:", 9)}
    document = one_space(items | {"f": folder("Trips", "old")}, ["new", "mid", "f"], title=None)
    (arc / "StorableSidebar.json").write_bytes(encode(document))

    reply = await agent.call("find_stale_tabs", limit=1)
    plain = await agent.call("find_stale_tabs", include_duplicates=False)

    place = {"space": None, "spaceId": "space", "location": "pinned"}
    new, old = {"id": "new", "title": "New"} | place, {"id": "old", "title": "Old"} | place
    assert reply["stale"][0].pop("lastActiveAt")
    assert reply["stale"] == [
        old | {"url": "a:", "folder": "Trips", "idleDays": 30, "isDuplicate": True}
    ]
    assert (reply["staleCount"], reply["truncated"], reply["duplicateUrlCount"]) == (2, True, 1)
    assert reply["duplicates"] == [{"url": "a:", "count": 2, "tabs": [new, old]}]
    assert "uplicate" not in plain.raw


async def test_only_the_fifty_largest_groups_of_duplicates_are_listed(agent, arc):
    items = {str(n): tab(url=f"x:{min(n // 2, 55)}") for n in range(170)}
    (arc / "StorableSidebar.json").write_bytes(encode(one_space(items)))

    reply = await agent.call("find_stale_tabs")

    largest = reply["duplicates"][0]
    assert (reply["duplicateUrlCount"], len(reply["duplicates"])) == (56, 50)
    assert (largest["count"], len(largest["tabs"])) == (60, 50)
    assert "Duplicates stop at 50" in reply["note"]


async def test_an_archived_tab_names_its_space_by_title_or_else_by_id(agent, arc):
    def entry(days, source):
        when = arc_time(days, time.time())
        return {"sidebarItem": tab("Tab"), "archivedAt": when, "reason": "auto", "source": source}

    entries = {
        "a": entry(1, {"space": {"_0": "space"}}),
        "b": entry(2, {"space": {"_0": "deleted"}}),
        "c": entry(3, {"littleArc": {}}),
        "too old": entry(5, {"unknown": {}}),
    }
    (arc / "StorableSidebar.json").write_bytes(encode(one_space({})))
    (arc / "StorableArchiveItems.json").write_bytes(encode({"version": 1, "items": flat(entries)}))

    reply = await agent.call("search_archive", since_days=4, reason="auto")
    cut = await agent.call("search_archive", limit=1)

    assert [row.get("space", "absent") for row in reply["results"]] == ["Home", "deleted", "absent"]
    assert (len(cut["results"]), cut["matchCount"], cut["truncated"]) == (1, 4, True)


async def test_history_counts_its_window_back_from_now_and_names_other_profiles(agent, arc):
    pages = [("a:", "Today", [0.1]), ("b:", "Last week", [7, 8, 50]), ("c:", "Long ago", [31])]
    write_history(arc, pages, now=time.time())
    write_history(arc, [], "Profile 7")

    reply = await agent.call("search_history", until_days=1)

    [row] = reply["results"]
    assert (row["title"], row["visitCount"], row["visitsInWindow"]) == ("Last week", 3, 2)
    assert reply["window"] == {"sinceDays": 30, "untilDays": 1}
    assert '"Profile 7"' in reply["note"]


@pytest.mark.parametrize(
    "arguments",
    [{"until_days": 31}, {"profile": ".."}, {"profile": "../x"}, {"profile": str(Path.home())}],
)
async def test_a_backward_window_or_a_path_as_profile_is_refused(agent, arguments):
    reply = await agent.fails("search_history", **arguments)

    assert reply["code"] == "invalid_arguments"
    assert next(iter(arguments)) in reply["error"]


async def test_the_tree_says_that_it_leaves_out_the_tabs_of_little_arc(agent, arc):
    copy_sample("little-arc-first", arc)

    assert "Tabs in no space" in (await agent.call("sidebar_tree"))["note"]


async def test_with_blocked_reads_no_tool_shows_a_forbidden_origin(tmp_path):
    bank, other = "https://bank.example/a", "https://example.com/"
    items = {"1": tab("Savings", bank), "2": tab("Savings", bank), "3": tab("News", other)}
    archive = [part for key, each in items.items() for part in (key, {"sidebarItem": each})]
    (tmp_path / "StorableSidebar.json").write_bytes(encode(one_space(items)))
    (tmp_path / "StorableArchiveItems.json").write_bytes(encode({"version": 1, "items": archive}))
    write_history(tmp_path, [(bank, "Savings", [1]), (bank + "b", "Savings", [1])])
    environ = {
        "HOME": str(tmp_path / "home"),
        "PATH": "",
        "ARC_MCP_ARC_DATA_DIR": str(tmp_path),
        "ARC_MCP_ALLOW_HISTORY": "1",
        "ARC_MCP_BLOCKED_ORIGINS": "bank.example",
        "ARC_MCP_BLOCK_READS": "1",
    }

    async with start_agent(environ) as agent:
        for tool in TOOLS:
            reply = await agent.call(tool, **{"since_days": 3650} if "history" in tool else {})

            assert reply["blockedCount"] == 2, tool
            assert "bank" not in reply.raw and "Savings" not in reply.raw
