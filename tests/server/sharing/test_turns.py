import asyncio

import pytest

from arc_server.clock import Clock
from arc_server.sharing import turns
from arc_server.sharing.turns import TabBusy, turn_among_servers


async def test_a_turn_that_never_comes_is_refused_and_other_tabs_are_free(tmp_path, monkeypatch):
    monkeypatch.setattr(turns, "_LONGEST_WAIT_SECONDS", 0.01)

    async with (
        turn_among_servers(tmp_path, "../one", Clock()),
        turn_among_servers(tmp_path, "two", Clock()),
    ):
        with pytest.raises(TabBusy):
            await asyncio.create_task(turn_among_servers(tmp_path, "two", Clock()).__aenter__())

    assert [path.name for path in tmp_path.rglob("*")] == ["turns"]
