import asyncio
import json

import pytest

from arc_server.guardrails.policy import Pause
from tests.support.agent import agent_in_process, eventually, start_agent


class Popup:
    def __init__(self, chromium, target_id):
        self.chromium = chromium
        self.id = target_id

    async def evaluate(self, expression):
        return await self.chromium.evaluate(self.id, expression)

    async def shows(self, text):
        async def found():
            whole = await self.evaluate("document.body?.innerText ?? ''")
            return text in whole and whole

        return await eventually(found)

    async def press(self, selector):
        await self.evaluate(f"document.querySelector({json.dumps(selector)}).click()")

    async def enter(self, field, text):
        await self.evaluate(f"{field}.value = {json.dumps(text)}")
        await self.press(f"#{field} + button")


@pytest.fixture
async def popup(extension):
    chromium = extension.chromium
    popup = Popup(chromium, await chromium.open(f"{extension.origin}/popup.html", background=True))
    await popup.shows("Version ")
    yield popup
    await chromium.close(popup.id)


async def refused_with(code, tab):
    async def refused():
        return (await tab.attempt("execute_javascript", code="1")).get("code") == code

    return await eventually(refused)


async def test_it_pairs_and_shows_who_is_connected(popup, arc, extension):
    await popup.press("#unpair")
    await popup.shows("Not paired")

    await popup.enter("token", "mistyped")
    await popup.shows("Wrong token")

    await popup.enter("token", f" {extension.token}\t")
    assert "Pairing token" not in await popup.shows("1 agent connected: writer")


async def test_its_switches_stop_an_agent(popup, arc):
    tab = await arc.open("<p>Work")

    await popup.press("#scripts")
    assert await refused_with("scripts_off", tab)

    await popup.press("#enabled")
    await popup.shows("Paused")
    assert await refused_with("extension_off", tab)


async def test_sites_are_added_and_removed(popup, arc, site):
    tab = await arc.open("<p>Work")

    await popup.press("#everywhere")
    await popup.shows("No site is allowed")
    assert await refused_with("site_not_allowed", tab)

    await popup.enter("site", "not a host")
    await popup.shows("Give a host")
    await popup.enter("site", site.url("some/page?q=1"))
    await popup.shows(f"127.0.0.1:{site.port}\n×")
    assert await refused_with(None, tab)

    await popup.press("#sites button")
    assert await refused_with("site_not_allowed", tab)


async def test_it_lists_the_last_50_actions_without_values_or_paths(popup, arc, site):
    tabs = [await arc.open(site.page("<p>", host=host)) for host in ("127.0.0.1", "localhost")]
    for _ in range(26):
        for tab in tabs:
            await tab.evaluate("'hunter2'")
    await arc.fails("open_url", url="chrome://version/")

    # An earlier refusal may be listed too, further down.
    newest = "document.querySelector('#actions li')?.innerText.includes('Refused')"
    await eventually(lambda: popup.evaluate(newest))
    text = await popup.shows("Refused")

    assert await popup.evaluate("document.querySelectorAll('#actions li').length") == 50
    assert "Ran a script" in text and f"writer · localhost:{site.port}" in text
    assert "hunter2" not in text and "made/" not in text
    assert await popup.evaluate("document.body.offsetHeight") <= 600


async def test_which_addresses_a_site_takes_in(popup):
    cases = [
        ("example.com", "https://example.com/", True),
        ("https://Example.com/path", "http://mail.example.com.:81/", True),
        ("*.example.com", "blob:https://a.example.com/1", True),
        ("bücher.test", "https://xn--bcher-kva.test/", True),
        ("example.com:443", "https://example.com/", True),
        ("example.com:80", "https://example.com/", False),
        ("[::1]:3000", "http://[::1]:3000/", True),
        ("example.com", "https://notexample.com/", False),
        ("example.com", "https://example.com.evil.test/", False),
        ("example.com", "https://example.com@evil.test/", False),
        ("example.com", "https://evil.test\\@example.com/", False),
        ("example.com", "view-source:https://example.com/", False),
        ("google.com", "https://chromewebstore.google.com/", False),
    ]
    judged = await popup.evaluate(
        f"""import("./sites.js").then(({{ objection, siteOf }}) => {json.dumps(cases)}.map(
          ([site, url]) => [site, url, !objection(url, {{ sites: [siteOf(site)] }})]))"""
    )
    assert list(map(tuple, judged)) == cases


async def test_it_asks_about_a_site_when_the_client_cannot(popup, extension, site):
    async def answering(answer):
        opening = asyncio.create_task(agent.attempt("open_url", url=site.page("<p>Hello")))
        await popup.shows(f"http://127.0.0.1:{site.port}")
        if answer:
            await popup.press(f"#question [value='{answer}']")
            await opening
        opening.cancel()
        await eventually(lambda: popup.evaluate("question.hidden"))
        return answer and opening.result()

    limits = {"ARC_MCP_ASK": "1", "ARC_MCP_ALLOWED_ORIGINS": "localhost", "ARC_MCP_LABEL": "asker"}
    async with start_agent(extension.environ(**limits), site) as agent:
        await answering(None)
        assert "said no" in (await answering("no"))["error"]
        assert (await answering("this once")).ok
        await agent.call("close_own_tabs")


async def test_the_name_given_to_the_profile_chooses_it(popup, extension):
    await popup.evaluate("profileName.value = 'Work '; profileName.oninput()")

    environ = extension.environ(ARC_MCP_BROWSER="chrome", ARC_MCP_PROFILE="work")
    async with agent_in_process(environ) as agent:
        assert (await agent.call("arc_status"))["arc"]["profile"].startswith("Work (")


async def test_it_says_what_was_done_in_words_and_never_what_was_typed(popup, arc):
    tab = await arc.open(
        """<input placeholder=Search oninput="hit.textContent = 'Find ' + value.toUpperCase()">
        <button id=hit></button><button id=save><b>Save</b></button><p contenteditable>Dear Ada"""
    )

    await tab.fill("input", "hunter2")
    for selector in ("#hit", "p", "#save"):
        await tab.click(selector)
    await tab.fails("click", selector="#missing")

    await popup.shows("Failed")
    lines = await popup.evaluate("[...document.querySelectorAll('.what')].map((e) => e.innerText)")
    assert lines[5::-1] == [
        "Opened a page",
        "Filled in Search",
        "Clicked an element",
        "Clicked a field",
        "Clicked Save",
        "Click",
    ]


async def test_it_lists_an_agents_tabs_and_shows_one_without_spoiling_it(popup, arc, extension):
    button = "<button onclick='this.append(event.isTrusted)'>Real: "
    tab = await arc.open(f"<title>Invoices</title>{button}")
    await popup.shows("writer\nInvoices")

    await popup.press("[aria-label='Look at Invoices']")
    selected = f"chrome.tabs.get({extension.number(tab.id)}).then((tab) => tab.active)"
    await eventually(lambda: extension.evaluate(selected))

    assert (await tab.click("button"))["clicked"]["text"] == "Real: true"
    await tab.call("close_tab")
    await eventually(lambda: popup.evaluate("working.hidden"))


async def test_it_shows_a_pause_made_on_the_command_line(popup, arc, extension):
    pause = Pause(extension.state)
    pause.begin()
    try:
        await popup.shows("Paused from the command line")
    finally:
        pause.end()
    await popup.shows("connected")
