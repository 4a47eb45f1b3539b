"""Holds a snapshot's roles and names against Chromium's accessibility tree.

`python -m tests.support.accessibility PYTHON_DOCS SWAGGER_UI_DIST` does so on real pages, and
holds the reading of one to its budget.
"""

import asyncio
import json
import re
import sys
from pathlib import Path

from tests.support.agent import start_agent
from tests.support.chromium import start_chromium
from tests.support.reading_cost import within_budget
from tests.support.site import serve_site

COMPARED = {
    *("button", "link", "textbox", "searchbox", "combobox", "listbox", "option", "checkbox"),
    *("radio", "switch", "slider", "spinbutton", "tab", "treeitem", "heading"),
    *("menuitem", "menuitemcheckbox", "menuitemradio"),
}
# Chromium's own roles that ARIA lacks, and the kinds of link.
SAME_AS = {
    "DisclosureTriangle": "button",
    **dict.fromkeys(["doc-backlink", "doc-biblioref", "doc-noteref"], "link"),
}
PYTHON_PAGES = (
    *("index", "search", "genindex-A", "py-modindex", "glossary", "tutorial/controlflow"),
    *("library/functions", "library/stdtypes", "library/asyncio-task", "reference/datamodel"),
)
NAME_CAP = 100

_LINE = re.compile(r' *- (\S+)(?: "((?:[^"\\]|\\.)*)")?(?: \[level=\d+\])? \[ref=(e\d+)\]')
_MARK = "for (const ref of %s) A.one('ref=' + ref).setAttribute('data-ref', ref)"
# Each use of a ref reads the whole page. A wrong pairing by order would show as a disagreement.
_MARK_IN_ORDER = """const [role, refs] = %s, all = A.all('role=' + role);
    if (all.length === refs.length) all.forEach((at, i) => at.setAttribute('data-ref', refs[i]));
    all.length === refs.length"""


async def ours(tab):
    text = (await tab.snapshot(max_chars=5_000_000))["snapshot"]
    lines = filter(None, map(_LINE.match, text.splitlines()))
    seen = {
        ref: (role, re.sub(r"\\(.)", r"\1", name or ""))
        for role, name, ref in (line.groups() for line in lines)
        if role in COMPARED
    }
    for role in {role for role, _ in seen.values()}:
        refs = [ref for ref, (own, _) in seen.items() if own == role]
        if not await tab.evaluate(_MARK_IN_ORDER % json.dumps([role, refs])):
            for start in range(0, len(refs), 20):
                await tab.evaluate(_MARK % json.dumps(refs[start : start + 20]))
    return seen


async def chromiums(chromium, url):
    (target,) = (page["targetId"] for page in await chromium.pages() if page["url"] == url)
    async with chromium.attached(target) as session:
        dom = await session.send("DOM.getDocument", {"depth": -1, "pierce": True}, timeout=120)
        tree = await session.send("Accessibility.getFullAXTree", timeout=120)
    refs, todo = {}, [dom["root"]]
    while todo:
        node = todo.pop()
        todo += node.get("children", []) + node.get("shadowRoots", [])
        attributes = node.get("attributes", [])
        if "data-ref" in attributes:
            refs[node["backendNodeId"]] = attributes[attributes.index("data-ref") + 1]
    seen = {}
    for node in tree["nodes"]:
        role = node.get("role", {}).get("value")
        role = SAME_AS.get(role, role)
        if not node["ignored"] and role in COMPARED:
            name = " ".join(node.get("name", {}).get("value", "").split())
            name = name if len(name) <= NAME_CAP else name[: NAME_CAP - 1] + "…"
            seen[refs.get(node["backendDOMNodeId"], node["nodeId"])] = (role, name)
    return seen


async def compare(tab, chromium):
    """How many elements either side lists, and (ours, Chromium's) for each that differs."""
    mine = await ours(tab)
    theirs = await chromiums(chromium, await tab.evaluate("location.href"))
    pairs = [(mine.get(key), theirs.get(key)) for key in mine | theirs]
    return len(pairs), [pair for pair in pairs if pair[0] != pair[1]]


async def open_swagger(agent):
    """Swagger UI on a small API, with its operations unfolded and ready to try."""
    body = {"content": {"application/json": {"schema": {"$ref": "#/components/schemas/Tree"}}}}
    operation = {
        "summary": "Work on a tree",
        "parameters": [
            {"name": "id", "in": "query", "required": True, "schema": {"type": "integer"}},
            {"name": "kind", "in": "query", "schema": {"type": "string", "enum": ["oak", "ash"]}},
        ],
        "responses": {"200": {"description": "The tree", **body}},
    }
    methods = {"get": operation, "put": operation | {"requestBody": body}, "delete": operation}
    spec = {
        "openapi": "3.0.3",
        "info": {"title": "Orchard", "version": "1", "description": "See [the guide](/guide)."},
        "servers": [{"url": "/v1"}, {"url": "/v2"}],
        "paths": {"/trees": methods, "/saplings": methods},
        "components": {
            "schemas": {"Tree": {"type": "object", "properties": {"age": {"type": "integer"}}}},
            "securitySchemes": {"key": {"type": "apiKey", "in": "header", "name": "Key"}},
        },
        "security": [{"key": []}],
    }
    options = {"dom_id": "#ui", "spec": spec, "docExpansion": "full", "tryItOutEnabled": True}
    tab = await agent.open(
        '<link rel=stylesheet href="/swagger-ui.css"><div id=ui></div>'
        '<script src="/swagger-ui-bundle.js"></script>'
        f"<script>SwaggerUIBundle({json.dumps(options)})</script>"
    )
    await tab.call("wait_for_selector", selector="button.execute", timeout_ms=30000)
    await tab.click("text=Authorize", settle_ms=1000)
    return tab


async def main(python_docs, swagger):
    total = wrong = 0
    async with (
        serve_site() as site,
        start_chromium() as chromium,
        start_agent(chromium.environ(), site) as agent,
    ):
        site.folders += [Path(python_docs), Path(swagger)]
        for page in (*PYTHON_PAGES, "Swagger UI"):
            opening = agent.open(f"{page}.html") if page in PYTHON_PAGES else open_swagger(agent)
            count, differences = await compare(await opening, chromium)
            await agent.close_opened()
            total, wrong = total + count, wrong + len(differences)
            print(f"{page}: {count - len(differences)} of {count}")
            for mine, theirs in differences[:8]:
                print(f"  ours {mine}, Chromium's {theirs}")
        affordable = await within_budget(agent)
    print(f"{total - wrong} of {total} agree: {1 - wrong / total:.2%}")
    return wrong > total / 100 or not affordable


if __name__ == "__main__":
    sys.exit(asyncio.run(main(*sys.argv[1:])))
