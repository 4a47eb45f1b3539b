import json
from datetime import UTC, datetime, timedelta

from arc_core.stamps import stamp
from arc_server.clock import Clock
from arc_server.sharing.ownership import Ownership
from arc_server.sharing.runs import this_run


def session(owned, current, minutes_ago, browser="arc"):
    updated = stamp(datetime.now(UTC) - timedelta(minutes=minutes_ago))
    return {"owned": owned, "currentTabId": current, "updatedAt": updated, "browser": browser}


async def test_a_run_inherits_from_dead_runs_on_its_own_browser_only(tmp_path):
    pid = this_run().partition("-")[0]
    alive, elsewhere = f"{pid}-9999999999999", f"{pid}-3"
    sessions = {
        f"{pid}-1": session(["b", "c"], "b", 1),
        f"{pid}-2": session(["a"], "a", 2),
        elsewhere: session(["d"], "d", 0, "devtools"),
        alive: session(["e"], "e", 0),
    }
    ownership = Ownership(tmp_path, "shell", "arc", Clock())
    ownership.file.write_text(json.dumps({"sessions": sessions}))

    await ownership.inherit()

    assert (ownership.owned, ownership.current) == (("a", "b", "c"), "b")
    assert set(json.loads(ownership.file.read_text())["sessions"]) == {alive, elsewhere, this_run()}
