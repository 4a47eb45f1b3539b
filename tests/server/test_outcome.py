"""The parts of an outcome, as the JSON formatter joins them and as screening treats them."""

import gc
import json
from typing import get_type_hints
from weakref import WeakSet

import pytest

from arc_server.app import application
from arc_server.browsers.errors import TabNotFound
from arc_server.calls.arguments import Arguments, OnTab
from arc_server.calls.call import Call
from arc_server.calls.outcome import Consequences
from arc_server.calls.results import Address, Result
from arc_server.calls.tool import Effect, Family, tool
from arc_server.config import Config
from arc_server.page.navigation import LoadReport
from arc_server.page.observing import Observed, Observing
from arc_server.page.page import Page
from arc_server.page.settling import Settled
from arc_server.page.snapshots import Baseline
from arc_server.sharing.idle_gate import Waited
from arc_server.tools import all_tools

JOINED = {"note", "warning", "after"}


def keys_of(kind):
    return {field.serialization_alias for field in kind.model_fields.values() if not field.exclude}


def test_no_two_parts_of_a_reply_have_a_key_that_cannot_be_joined():
    reports = [Consequences, LoadReport, Observed, Settled, Waited]
    reported = [key for kind in reports for key in keys_of(kind) - JOINED]
    shared = {
        name: keys
        for name, each in all_tools().items()
        if issubclass(each.arguments, Observing)
        and (keys := keys_of(get_type_hints(each.handler)["return"]) & set(reported))
    }

    assert (sorted(reported), shared) == (sorted(set(reported)), {})


class Visit(Result):
    place: Address
    quoted: str
    warning: str | None = None


class Visits(Result):
    visits: list[Visit]
    warning: str


@pytest.fixture
async def reply(tmp_path):
    address = "https://example.com/?password=hunter2"

    @tool("Visit", Family.TABS, Effect.READS_FILES)
    async def visit(args: Arguments, call: Call) -> Visits:
        call.report(Consequences(warning="Second."))
        call.report(Consequences(warning="Third.", navigated=True))
        return Visits(
            visits=[Visit(place=address, quoted=address.replace("hunter2", "other"))],
            warning="First.",
        )

    async with application(Config(state_dir=tmp_path)) as pipeline:
        return (await pipeline.call(visit, {})).body


async def test_warnings_of_several_parts_are_all_kept(reply):
    assert (reply["warning"], reply["navigated"]) == ("First. Second. Third.", True)


async def test_an_address_is_screened_by_its_type_whatever_its_key(reply):
    (visit,) = reply["visits"]

    assert "hunter2" not in visit["place"] and "password=other" in visit["quoted"]


async def test_settings_given_in_code_win_over_the_environment(tmp_path, monkeypatch):
    monkeypatch.setenv("ARC_MCP_BROWSER", "dia")
    config = Config(browser="launch", read_only=True, tools="lean", state_dir=tmp_path)

    async with application(config) as pipeline:
        assert pipeline.browser.name == "launch"
        assert "snapshot" in pipeline.offered and "click" not in pipeline.offered


class Spoilt(Result):
    typed: str

    def images(self):
        raise ValueError(self.typed)


async def test_a_result_that_cannot_be_written_out_is_a_reply_and_is_audited(tmp_path, caplog):
    @tool("Spoil", Family.TABS, Effect.CHANGES_BROWSER)
    async def spoil(args: Arguments) -> Spoilt:
        return Spoilt(typed="hunter2")

    log = tmp_path / "audit.jsonl"
    async with application(Config(state_dir=tmp_path, audit_log=log)) as pipeline:
        reply = (await pipeline.call(spoil, {})).body

    assert reply["code"] == "internal_error" and "may have run" in reply["error"]
    assert [json.loads(line)["ok"] for line in log.read_text().splitlines()] == [False]
    assert "spoil failed" in caplog.text and "hunter2" not in caplog.text


@pytest.mark.parametrize("effect", [Effect.READS_PAGE, Effect.CHANGES_PAGE])
async def test_a_calls_page_is_freed_with_its_reply_and_needs_no_collection(tmp_path, effect):
    pages = WeakSet()

    @tool("Touch", Family.CDP, effect)
    async def touch(args: OnTab, page: Page) -> Result:
        pages.add(page)
        return Result()

    async with application(Config(state_dir=tmp_path)) as pipeline:
        gc.disable()
        try:
            assert (await pipeline.call(touch, {"tab_id": "any"})).ok
            assert not pages
        finally:
            gc.enable()


async def test_what_was_remembered_of_a_tab_goes_once_it_has_closed(tmp_path):
    @tool("Find Closed", Family.CDP, Effect.READS_PAGE)
    async def find_closed(args: OnTab, page: Page) -> Result:
        page.remembered(Baseline)
        raise TabNotFound(page.id)

    async with application(Config(state_dir=tmp_path)) as pipeline:
        reply = await pipeline.call(find_closed, {"tab_id": "any"})

        assert reply.body["code"] == "tab_not_found"
        assert pipeline.targeting.remembered(Baseline) == {}
