"""Small pages, each a sample of a kind of fault that browser tools are known for."""

import json
import re
from pathlib import Path

import pytest

CASES = json.loads((Path(__file__).parents[1] / "cases/cases.json").read_text(encoding="utf-8"))


def strings_in(value):
    if isinstance(value, dict):
        value = [*value, *value.values()]
    if isinstance(value, list):
        return "\n".join(map(strings_in, value))
    return value if isinstance(value, str) else ""


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
async def test_a_hard_page_in_a_hidden_tab(arc, case):
    tab = await arc.open(case["page"])
    refs = {}

    for step in case["steps"]:
        arguments = dict(step["args"])
        if arguments.get("selector", "").startswith("ref="):
            arguments["selector"] = arguments["selector"].format(**refs)
        if step["tool"] in ("click", "fill", "select_option"):
            arguments["settle_ms"] = 0
        reply = await tab.attempt(step["tool"], **arguments)
        assert reply.ok == step.get("ok", True), (step, reply)
        said = strings_in(reply)
        assert all(text in said for text in step.get("contains", ())), (step, reply)
        assert not any(text in said for text in step.get("lacks", ())), (step, reply)
        if keep := step.get("save_ref"):
            lines = [
                line for line in reply["snapshot"].split("\n") if keep["line_contains"] in line
            ]
            refs[keep["as"]] = re.search(r"\[ref=(e\d+)\]", lines[keep["nth"]])[1]

    assert await tab.evaluate(case["check"]) == case["equals"]
