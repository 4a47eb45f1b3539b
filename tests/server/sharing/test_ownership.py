import asyncio
import json
import os

import pytest

from arc_server.clock import Clock
from arc_server.sharing.leases import TabLeased
from arc_server.sharing.locks import file_lock


async def test_only_the_tabs_of_dead_runs_are_stale(start, node_file, live_run, dead_run):
    reused_pid = f"{os.getppid()}-1000000000000"
    node_file({live_run: ["live", "shared"], dead_run: ["dead", "shared"], reused_pid: ["old"]})

    ownership = start()

    assert ownership.owned == ()
    assert await ownership.stale() == {"dead", "old"}


async def test_no_tab_is_stale_across_labels_browsers_or_runs_of_a_browser(
    start, node_file, dead_run
):
    node_file({dead_run: ["dead", "17"]})

    assert await start(label="other").stale() == set()
    assert await start(browser="extension").stale() == set()
    assert await start().stale() == {"dead"}


async def test_a_dead_run_is_forgotten_after_a_week(start, node_file, dead_run):
    file = node_file({dead_run: ["dead"]}, updated_at="2020-01-01T00:00:00.000Z")
    ownership = start()

    assert await ownership.stale() == set()
    await ownership.adopt("new")
    assert list(json.loads(file.read_text())["sessions"]) == [ownership.session_id]


async def test_the_file_stays_one_that_the_node_server_reads(start, node_file, live_run, dead_run):
    file = node_file({live_run: ["live"], dead_run: ["dead"]})
    theirs = json.loads(file.read_text())["sessions"][live_run]
    ownership = start()

    await ownership.adopt("new")
    await ownership.forget(["dead"])

    written = json.loads(file.read_text())
    assert (written["label"], written["version"]) == ("default", 1)
    assert written["sessions"].keys() == {live_run, ownership.session_id}
    assert written["sessions"][live_run] == theirs
    ours = written["sessions"][ownership.session_id]
    assert (ours["owned"], ours["currentTabId"]) == (["new"], "new")


@pytest.mark.parametrize(
    "damage",
    [
        b"",
        b'{"sessions": {"1-1": {"owned": ["users"',
        b'["users"]',
        b"\xff\x00",
        pytest.param(b"[" * 100_000, id="deep"),
        b'{"sessions": {"999999999-1": {"owned": "users"}}}',
        b'{"sessions": {"nobody": {"owned": ["users"]}}}',
    ],
)
async def test_a_damaged_file_is_set_aside_and_names_no_tab(start, tmp_path, damage):
    ownership = start()
    ownership.file.write_bytes(damage)

    assert await ownership.stale() == set()
    await ownership.adopt("new")

    assert [file.read_bytes() for file in tmp_path.glob("*.damaged-*")] == [damage]
    assert "new" in ownership.file.read_text()


async def test_a_later_releases_file_is_neither_believed_nor_changed(start, dead_run):
    ownership = start()
    text = json.dumps({"version": 2, "sessions": {dead_run: {"owned": ["users"]}}})
    ownership.file.write_text(text)

    await ownership.adopt("new")

    assert (await ownership.stale(), ownership.owned) == (set(), ("new",))
    assert ownership.file.read_text() == text


async def test_a_label_cannot_leave_the_state_directory(start, tmp_path):
    await start(label="../../up\0" * 50).adopt("new")

    assert [file.suffix for file in tmp_path.iterdir()] == [".json"]


@pytest.mark.parametrize(("holder", "expires_at_ms"), [("dead_run", 2**50), ("live_run", 1)])
async def test_a_lease_ends_with_its_holder_or_its_time(
    start, tmp_path, request, live_run, holder, expires_at_ms
):
    def lease(run, expiry):
        held = {"sessionId": run, "label": "other", "ttlMs": 1, "expiresAtMs": expiry}
        (tmp_path / "leases").mkdir(exist_ok=True)
        (tmp_path / "leases/tabs.json").write_text(json.dumps({"leases": {"tab": held}}))

    ownership = start()
    lease(live_run, 2**50)
    with pytest.raises(TabLeased, match="other"):
        await ownership.claim("tab", 1000)

    lease(request.getfixturevalue(holder), expires_at_ms)
    await ownership.claim("tab", 1000)

    assert (ownership.current, ownership.owned) == ("tab", ())


async def test_a_lease_is_renewed_by_use_and_lasts_through_it(start, tmp_path, monkeypatch):
    def expiry():
        return json.loads((tmp_path / "leases/tabs.json").read_text())["leases"]["tab"][
            "expiresAtMs"
        ]

    now = 0
    monkeypatch.setattr("arc_server.sharing.leases._now_ms", lambda: now)
    ownership = start()
    await ownership.claim("tab", 1000)

    now = 900
    async with ownership.leases.using("tab", at_most_seconds=50):
        now = 30_000
        assert expiry() > now

    assert expiry() == 31_000


async def test_a_node_servers_lock_is_waited_for_until_it_is_old(tmp_path):
    lock = tmp_path / "default.json.lock"
    lock.touch()
    retries = []

    class Ageing(Clock):
        async def sleep(self, seconds):
            retries.append(lock.exists())
            if len(retries) == 3:
                os.utime(lock, (0, 0))
            await asyncio.sleep(0)

    async with file_lock(lock, Ageing(), stale_after=3600, retry=1):
        assert retries[:3] == [True] * 3 and lock.read_bytes() == b""
    assert not lock.exists()
