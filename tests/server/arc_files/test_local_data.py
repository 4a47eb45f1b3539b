import asyncio
import threading

import pytest

from arc_core.arc_data.errors import HistoryOff
from arc_core.arc_data.history import HistoryQuery
from arc_core.arc_data.words import Words
from arc_server.arc_files.local_data import LocalData
from arc_server.config import LocalDataSettings
from arc_server.guardrails.policy import Guardrails
from tests.support.agent import eventually

QUERY = HistoryQuery("Default", Words.of(""), since=0, until=None, limit=1)


def local_data(folder, allow_history):
    settings = LocalDataSettings(arc_data_dir=str(folder), allow_history=allow_history)
    return LocalData(settings, Guardrails())


@pytest.mark.parametrize("value", ["", "0", "true", "yes"])
async def test_history_is_off_unless_the_variable_is_1(tmp_path, value):
    with pytest.raises(HistoryOff, match="ARC_MCP_ALLOW_HISTORY=1"):
        await local_data(tmp_path, value).history(QUERY)


async def test_a_search_leaves_the_loop_free_and_stops_when_cancelled(tmp_path, monkeypatch):
    begun, finish = [], threading.Event()

    def endless(folder, query, may_read, should_stop):
        begun.append(should_stop)
        finish.wait(60)

    async def has_begun():
        return begun

    monkeypatch.setattr("arc_server.arc_files.history.find_pages", endless)
    monkeypatch.setattr("arc_server.arc_files.local_data._HISTORY_SECONDS", 3600)
    search = asyncio.create_task(local_data(tmp_path, "1").history(QUERY))
    [should_stop] = await eventually(has_begun)
    assert not should_stop()

    search.cancel()
    await asyncio.wait([search])
    finish.set()

    assert should_stop()
