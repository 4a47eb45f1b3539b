"""These change the browser for good, so each has its own.

Never reload the extension and then restart the same browser. With `--load-extension`, Chromium
then leaves about one worker in 25 starting and never runs it, even a one-line worker. That does
not befall an extension that the profile holds as unpacked, as a user's does.
"""

import json

import pytest

from tests.support.agent import eventually, start_agent
from tests.support.extension import start_extension
from tests.support.uploads import TAKES_FILES, taken


@pytest.fixture
async def extension():
    async with start_extension() as extension:
        yield extension


@pytest.fixture
async def arc(extension, site):
    async with start_agent(extension.environ(), site) as agent:
        await extension.showing("connected")
        yield agent


async def reload_without_file_access(extension):
    chromium, before = extension.chromium, await extension.worker()
    settings = await chromium.open("chrome://extensions/", background=True)
    change = {"extensionId": extension.origin.rpartition("/")[2], "fileAccess": False}

    async def loaded():
        return await chromium.evaluate(settings, "Boolean(globalThis.chrome?.developerPrivate)")

    async def restarted():
        return await extension.worker() not in (None, before)

    await eventually(loaded)
    await chromium.evaluate(
        settings,
        f"""const api = chrome.developerPrivate;
        api.updateProfileConfiguration({{ inDeveloperMode: true }})
          .then(() => api.updateExtensionConfiguration({json.dumps(change)}))""",
    )
    await eventually(restarted)
    await extension.showing("connected")


async def test_an_upload_without_file_access_is_built_in_the_page(arc, extension, tmp_path):
    await reload_without_file_access(extension)
    (letter := tmp_path / "letter.txt").write_text("Dear all")
    tab = await arc.open(TAKES_FILES)

    for selector in ("#input", "#detached", "#zone"):
        await tab.call("upload_file", selector=selector, paths=[str(letter)])

    assert await taken(tab, 3) == [
        f"{way} letter.txt text/plain 8 Dear all" for way in ("input", "detached", "zone")
    ]


async def test_a_reloaded_extension_claims_nothing_from_before(arc, extension, site):
    old = await arc.open(site.page("<title>Private</title>", host="localhost"))
    (before,) = (await arc.call("list_tabs", query="Private"))["tabs"]
    await extension.choose(everywhere=False, sites=["127.0.0.1"])

    await reload_without_file_access(extension)

    new = await arc.open("<title>After</title>")
    (row,) = (await arc.call("list_tabs"))["tabs"]
    assert row["id"] == new.id and row["windowId"] != before["windowId"]
    renamed = await extension.tab_id(extension.number(old.id))
    assert (await arc.fails("close_tab", tab_id=renamed))["code"] == "site_not_allowed"


async def test_after_a_browser_restart_old_ids_are_refused_and_work_goes_on(arc, extension):
    old = await arc.open("<title>Before</title>")

    await extension.chromium.quit()
    await extension.chromium.start()
    await extension.showing("connected")

    new = await arc.open("<title>After</title>")
    assert await new.evaluate("document.title") == "After"
    same_number = f"{old.id.partition('-')[0]}-{extension.number(new.id)}"
    for tab_id in (old.id, same_number):
        assert (await arc.fails("close_tab", tab_id=tab_id))["code"] == "tab_not_found"
