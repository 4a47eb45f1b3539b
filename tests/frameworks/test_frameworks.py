"""Real frameworks, from npm, in hidden tabs of simulated Arc. Each page shows its own state in its
title. Run with `nox -s frameworks`."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.support.agent import eventually
from tests.support.backends import BACKENDS

HERE = Path(__file__).parent
PAGE = """<meta charset=utf-8><style>main {{ white-space: pre-wrap }}</style>
    <main></main><button id=post>Post</button><script src="/{}.js"></script>"""
FORMS = ["react", "vue", "lit"]
EDITORS = ["prosemirror", "lexical"]


@pytest.fixture(scope="module")
async def arc(site, tmp_path_factory):
    folder = tmp_path_factory.mktemp("frameworks")
    shutil.copy(HERE / "package.json", folder)
    shutil.copytree(HERE / "apps", folder / "apps")
    for command in (
        ["npm", "install", "--silent", "--no-audit", "--no-fund"],
        ["node_modules/.bin/esbuild", "apps/*.mjs", "--bundle", "--minify", "--outdir=built"],
    ):
        subprocess.run(command, cwd=folder, check=True)
    site.folders.append(folder / "built")
    async with BACKENDS["arc"](site) as agent:
        yield agent


async def start(arc, app):
    tab = await arc.open(PAGE.format(app))
    await eventually(lambda: tab.evaluate("A.all('#name, [contenteditable] p').length"))
    return tab


def state(reply):
    return json.loads(reply["tab"]["title"])


@pytest.mark.parametrize("app", FORMS)
async def test_a_form_takes_each_tool_into_its_own_state(arc, app):
    tab = await start(arc, app)
    assert (await tab.fails("click", selector="text=Save"))["code"] == "disabled"

    await tab.fill("#name", "Ada")
    await tab.call("type", selector="#name", text=" L.")
    await tab.call("type", selector="#code", text="ab1")
    await tab.call("select_option", selector="#size", option="l", settle_ms=0)
    await tab.click("text=Wrap it")
    await tab.fill("#note", "Ring\ntwice")

    expected = {"name": "Ada L.", "code": "AB1", "size": "l", "gift": True, "note": "Ring\ntwice"}
    assert state(await tab.click("text=Save")) == expected


@pytest.mark.parametrize("app", FORMS)
async def test_a_form_is_filled_and_sent_in_one_call(arc, app):
    tab = await start(arc, app)
    values = {"note": "Hi", "gift": True, "size": "l", "name": "", "code": "zz"}
    fields = [{"selector": f"#{name}", "value": value} for name, value in values.items()]

    reply = await tab.call("fill_form", fields=fields, submit=True)

    assert state(reply) == values | {"code": "ZZ"}


@pytest.mark.parametrize("app", FORMS)
async def test_a_value_that_the_state_rejects_is_a_failure(arc, app):
    tab = await start(arc, app)

    assert (await tab.fails("fill", selector="#fixed", value="Mine"))["code"] == "value_not_kept"
    assert (await tab.fails("type", selector="#fixed", text="x"))["inserted"] == 0


@pytest.mark.parametrize("app", EDITORS)
async def test_an_editor_takes_each_tool_into_its_model(arc, app):
    tab = await start(arc, app)
    editor = "[contenteditable]"

    async def model():
        return state(await tab.click("#post"))

    await tab.call("type", selector=editor, text=" two")
    assert await model() == "Old\ndraft two"
    await tab.fill(editor, "Lunch at noon")
    assert await model() == "Lunch at noon"
    await tab.click(editor)
    for key in ("Backspace", "Enter"):
        await tab.call("press_key", key=key, settle_ms=0)
    await tab.call("type", selector=editor, text="Bring 🌱")
    assert await model() == "Lunch at noo\nBring 🌱"
    await tab.fill(editor, "One\nTwo")
    assert await model() == "One\nTwo"
    await tab.call("type", selector=editor, text="New", clear=True)
    assert await model() == "New"
    await tab.fill(editor, "")
    assert await model() == ""
