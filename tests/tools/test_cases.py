"""Small pages, each a sample of a kind of fault that browser tools are known for.

Every cases.json under tests/cases is run. A case opens `page` in a background tab and takes its
`steps` in order; at the end, `check` must evaluate to `equals`.
"""

import json
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1] / "cases"
CASES = [
    pytest.param(file.parent, case, id=(file.parent / case["name"]).relative_to(ROOT).as_posix())
    for file in sorted(ROOT.rglob("cases.json"))
    for case in json.loads(file.read_text(encoding="utf-8"))
]


def strings_in(value):
    if isinstance(value, dict):
        value = [*value, *value.values()]
    if isinstance(value, list):
        return "\n".join(map(strings_in, value))
    return value if isinstance(value, str) else ""


def filled_in(value, names):
    """`{folder}` and the name of each saved ref stand for their values, at any depth."""
    if isinstance(value, dict):
        return {key: filled_in(each, names) for key, each in value.items()}
    if isinstance(value, list):
        return [filled_in(each, names) for each in value]
    if isinstance(value, str):
        return re.sub(r"\{(\w+)\}", lambda name: names.get(name[1], name[0]), value)
    return value


async def run(agent, folder, case, replies):
    tab = await agent.open((folder / case["page"]).relative_to(ROOT).as_posix())
    replies.append(tab.opened)
    names = {"folder": str(folder)}

    for step in case["steps"]:
        arguments = filled_in(step["args"], names)
        # The cases of the top folder do not depend on settling.
        if folder == ROOT and step["tool"] in ("click", "fill", "select_option"):
            arguments["settle_ms"] = 0
        reply = await tab.attempt(step["tool"], **arguments)
        replies.append(reply)
        assert reply.ok == step.get("ok", True), (step, reply)
        said = strings_in(reply)
        assert all(text in said for text in step.get("contains", ())), (step, reply)
        assert not any(text in said for text in step.get("lacks", ())), (step, reply)
        if keep := step.get("save_ref"):
            lines = [
                line for line in reply["snapshot"].split("\n") if keep["line_contains"] in line
            ]
            assert len(lines) > keep["nth"], (step, reply)
            names[keep["as"]] = re.search(r"\[ref=(e\d+)\]", lines[keep["nth"]])[1]

    if "check" in case:
        assert await tab.evaluate(case["check"]) == case["equals"]


@pytest.mark.parametrize(("folder", "case"), CASES)
async def test_a_hard_page_in_a_hidden_tab(arc, folder, case):
    """With no DevTools, a case that `needs` it may go otherwise, if a reply says so."""
    replies = []
    try:
        await run(arc, folder, case, replies)
    except AssertionError:
        said = any(not reply.ok or {"note", "warning"} & set(reply) for reply in replies)
        if arc.has_devtools or not ("needs" in case and said):
            raise
