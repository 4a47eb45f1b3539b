import inspect
import json
import os
import subprocess
import sys
from pathlib import Path
from unittest.mock import patch

import pytest

import arc_server
from arc_server.calls.arguments import Arguments
from arc_server.calls.results import Result
from arc_server.tools import all_tools
from docs.generate_python import REPORTS, TARGET, classes_under, source
from tests.support.chromium import start_chromium


@pytest.fixture(scope="module")
async def chromium():
    async with start_chromium() as chromium:
        yield chromium


@pytest.fixture
def environ(chromium, tmp_path):
    with patch.dict(os.environ, chromium.environ(HOME=str(tmp_path)), clear=True):
        yield os.environ


@pytest.fixture
async def browser(environ):
    async with arc_server.connect() as browser:
        yield browser
        await browser.close_own_tabs()


def test_the_generated_methods_are_current():
    assert TARGET.read_text(encoding="utf-8") == source(), "Run `nox -s docs`."
    assert set(REPORTS) <= set(classes_under(Arguments))
    assert {name for names in REPORTS.values() for name in names} <= set(classes_under(Result))


def test_every_tool_is_a_method_with_its_arguments():
    for name, tool in all_tools().items():
        taken = inspect.signature(getattr(arc_server.BrowserHandle, name)).parameters
        assert set(taken) == {"self", *tool.arguments.model_fields}
        assert hasattr(arc_server.TabHandle, name) == ("tab_id" in taken)
    assert all(hasattr(arc_server, name) for name in arc_server.__all__)


async def test_a_handle_keeps_to_its_tab_when_another_is_opened(browser, site):
    first = await browser.open_url(site.page("<label>Name <input></label>"))
    second = await browser.open_url(site.page("<h1>Second</h1><label>Name <input></label>"))

    filled = await first.fill("label=Name", "Ada")

    value = "document.querySelector('input').value"
    assert filled.tab.id == first.id
    assert (await first.execute_javascript(value)).result == "Ada"
    assert (await second.execute_javascript(value)).result == ""
    assert "# Second" in (await browser.read_page()).markdown
    assert (await browser.tab(first.id).execute_javascript(value)).result == "Ada"


async def test_a_reply_has_what_the_action_led_to_and_its_pictures(browser, site):
    link = f"<a href={site.page('<h1>There</h1>')}>Go</a>"
    tab = await browser.open_url(site.page(link), observe="page")

    clicked = await tab.click("text=Go", observe="page")

    assert "[Go]" in tab.opened.after.markdown
    assert clicked.navigated and clicked.new_tabs is None
    assert "# There" in clicked.after.markdown == clicked.json["after"]["markdown"]
    assert (await tab.screenshot(format="png")).images[0].startswith(b"\x89PNG")


async def test_a_failure_is_raised_with_its_code_and_what_did_run(browser, site):
    tab = await browser.open_url(site.page("<p>Nothing to press"))
    steps = ({"tool": "get_page_info"}, {"tool": "click", "args": {"selector": "button"}})

    with pytest.raises(arc_server.ToolFailed) as missed:
        await tab.click("button")
    with pytest.raises(arc_server.ToolFailed) as stopped:
        await tab.batch(steps)
    with pytest.raises(arc_server.ToolFailed, match="No tool is named clack"):
        await browser.call("clack")
    with pytest.raises(arc_server.ToolFailed, match="has no id"):
        await browser.tab("").close_tab()

    assert missed.value.code == "no_match" and str(missed.value) == missed.value.json["error"]
    assert [row["ok"] for row in stopped.value.json["results"]] == [True, False]


async def test_a_tab_is_closed_at_the_end_of_its_block(browser, site):
    async with await browser.open_url(site.page("<p>Brief")) as tab:
        assert [row.id for row in (await browser.list_tabs(scope="own")).tabs] == [tab.id]

    assert tab.id not in [row.id for row in (await browser.list_tabs()).tabs]


async def test_guardrails_and_the_audit_log_apply(environ, site, tmp_path):
    log = tmp_path / "audit.jsonl"
    blocked = ["localhost", "example.com"]
    async with arc_server.connect(blocked_origins=blocked, audit_log=log) as browser:
        with pytest.raises(arc_server.ToolFailed, match="ARC_MCP_BLOCKED_ORIGINS"):
            await browser.open_url(site.page("<p>Private", host="localhost"))
        assert (await browser.list_tabs(scope="own")).tabs == []

    assert json.loads(log.read_text())["tool"] == "open_url"
    with pytest.raises(RuntimeError, match="has ended"):
        await browser.list_tabs()


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ({"readonly": True}, "READONLY: there is no such"),
        ({"browser": "lynx"}, "'lynx' is not"),
        ({"allowed_origins": []}, "would allow all"),
    ],
)
async def test_a_wrong_setting_is_named(environ, settings, said):
    with pytest.raises(arc_server.ConfigurationError, match=said):
        await arc_server.connect(**settings).__aenter__()


def test_the_example_runs(tmp_path):
    example = Path(__file__).parents[2] / "examples/read_page.py"
    environ = os.environ | {"HOME": str(tmp_path), "ARC_MCP_STATE_DIR": str(tmp_path / "state")}

    assert "# Hello, Ada" in subprocess.check_output(
        [sys.executable, example], env=environ, text=True, timeout=120
    )
