"""The agent skill stays true to the tools."""

import ast
import re
from pathlib import Path

from arc_server.tools import all_tools

SKILL = Path(__file__).parents[1] / "skills" / "arc-control" / "SKILL.md"


def test_it_begins_as_the_agent_skills_format_asks():
    front = rf"---\nname: {SKILL.parent.name}\ndescription: [^:\n]{{1,1024}}\n---\n"

    assert re.match(front, SKILL.read_text())


def test_every_call_that_it_shows_is_one_that_a_tool_accepts():
    tools, text = all_tools(), SKILL.read_text()
    calls = re.findall(r"(?:^|(?<=`))\w+\([^`\n]*\)", text, re.M)
    arguments = {name for tool in tools.values() for name in tool.arguments.model_fields}

    for source in calls:
        call = ast.parse(source, mode="eval").body
        sent = {each.arg: ast.literal_eval(each.value) for each in call.keywords}
        model = tools[call.func.id].arguments
        assert sent.keys() <= model.model_fields.keys(), source
        model.parse(call.func.id, sent)

    assert len(calls) > 10
    assert set(re.findall(r"`(\w+)`", text)) <= {*tools, *arguments, "after"}
