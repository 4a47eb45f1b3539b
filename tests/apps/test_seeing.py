"""Holds snapshots of real applications against Chromium's own list of listeners.

`nox -s apps -- -k seeing -s` prints the figures. docs/contributing.md gives the method.
"""

import json
import re
from dataclasses import dataclass, field
from urllib.parse import urljoin

from tests.apps import applications, installs
from tests.apps.visitor import Visitor
from tests.support.agent import start_agent
from tests.support.chromium import start_chromium

EVENTS = re.compile(r"click|dblclick|(mouse|pointer)(down|up)")
# Visible: drawn, not transparent, with a box of which the middle is on screen and not covered.
FACTS = """function () {
  if (!(this instanceof Element) || this.matches("html,body")) return null;
  const { x, y, width, height } = this.getBoundingClientRect();
  const drawn = this.checkVisibility({ opacityProperty: true, visibilityProperty: true });
  const hit = this.getRootNode().elementFromPoint(x + width / 2, y + height / 2);
  if (!drawn || width < 2 || height < 2 || !this.contains(hit)) return null;
  return { ref: this.hasAttribute("data-ref"), markup: this.cloneNode().outerHTML.slice(0, 200) };
}"""
MARK = "for (const ref of %s) try { A.one('ref=' + ref).setAttribute('data-ref', '') } catch {}"
UNMARK = "for (const element of A.all('[data-ref]')) element.removeAttribute('data-ref')"


@dataclass
class Tally:
    listening: list = field(default_factory=list)
    controls: list = field(default_factory=list)

    async def count(self, visitor, chromium):
        tab = visitor.tab
        await tab.attempt("wait_for", still_ms=500, timeout_ms=2000)
        whole = (await tab.snapshot(max_chars=1_000_000))["snapshot"]
        controls = await tab.snapshot(max_chars=1_000_000, interactive_only=True)
        self.controls += [line for line in controls["snapshot"].splitlines() if "[ref=" in line]
        await tab.evaluate(MARK % json.dumps(re.findall(r"\[ref=(e\d+)\]", whole)))
        async with chromium.attached(tab.id) as session:
            self.listening += filter(None, await listening(session))
        await tab.evaluate(UNMARK)


async def listening(session):
    document = (await session.send("Runtime.evaluate", {"expression": "document"}))["result"]
    everywhere = {"objectId": document["objectId"], "depth": -1, "pierce": True}
    listeners = (await session.send("DOMDebugger.getEventListeners", everywhere))["listeners"]
    facts = []
    for node in {each["backendNodeId"] for each in listeners if EVENTS.fullmatch(each["type"])}:
        element = (await session.send("DOM.resolveNode", {"backendNodeId": node}))["object"]
        call = {"objectId": element["objectId"], "functionDeclaration": FACTS}
        answer = await session.send("Runtime.callFunctionOn", call | {"returnByValue": True})
        facts.append(answer["result"]["value"])
    return facts


async def pages(visitor, site, folder):
    """Stops at each page that is counted."""
    for name in ("jupyterlab", "wagtail", "streamlit"):
        (folder / name).mkdir()
    async with applications.jupyterlab(folder / "jupyterlab") as jupyterlab:
        await visitor.open(jupyterlab.url)
        await visitor.ref("button", "Python 3.*")
        yield
        await visitor.act("click", "button", "Python 3.*")
        await visitor.ref("button", "Run this cell.*")
        yield
    async with applications.wagtail(folder / "wagtail") as wagtail:
        await visitor.open(wagtail.url)
        yield
        await visitor.act("fill", "textbox", ".*sername.*", value=installs.USER)
        await visitor.act("fill", "textbox", ".*assword.*", value=installs.PASSWORD, submit=True)
        await visitor.ref("link", "1 Page.*")
        yield
        await visitor.act("click", "link", "1 Page.*")
        await visitor.ref("link", "Add child page.*")
        yield
        await visitor.open(urljoin(wagtail.url, "pages/add/home/article/3/"))
        await visitor.ref("textbox", "Body.*")
        yield
        await visitor.act("click", "button", "Choose an image")
        await visitor.ref("tab", "Upload")
        yield
    async with applications.streamlit(folder / "streamlit") as streamlit:
        await visitor.open(streamlit.url)
        await visitor.ref("button", "Save")
        yield
    for name in applications.EDITORS:
        await visitor.open((await applications.editor(site, folder, name, "print(1)\n" * 50)).url)
        await visitor.ref("textbox", "Source.*")
        yield


async def test_what_listens_has_a_ref_and_a_control_has_a_name_or_a_hint(site, tmp_path):
    tally = Tally()
    async with start_chromium() as chromium, start_agent(chromium.environ(), site) as agent:
        visitor = Visitor(agent)
        async for _ in pages(visitor, site, tmp_path):
            await tally.count(visitor, chromium)

    unlisted = [each["markup"] for each in tally.listening if not each["ref"]]
    nameless = [line for line in tally.controls if not re.match(r'- \S+ "|.* hint="', line)]
    print(f"{len(unlisted)} of {len(tally.listening)} that listen have no ref", *unlisted, sep="\n")
    print(f"{len(nameless)} of {len(tally.controls)} controls say nothing", *nameless, sep="\n")
    assert len(tally.listening) > 100
    assert len(unlisted) <= 0.02 * len(tally.listening)
    assert len(nameless) <= 0.05 * len(tally.controls)
