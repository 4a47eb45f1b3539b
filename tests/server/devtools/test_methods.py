import ast
import re
from pathlib import Path

import arc_server
from arc_server.devtools import methods

METHOD = re.compile(
    r"(Accessibility|Browser|CSS|DOM\w*|Debugger|Emulation|Fetch|IO|Input|Inspector|Log|Network"
    r"|Overlay|Page|Performance|Runtime|Storage|Target)\.[a-z]\w+"
)


def methods_in_the_source():
    paths = set(Path(arc_server.__file__).parent.rglob("*.py")) - {Path(methods.__file__)}
    nodes = (node for path in paths for node in ast.walk(ast.parse(path.read_text("utf-8"))))
    texts = (node.value for node in nodes if isinstance(node, ast.Constant))
    return {text for text in texts if isinstance(text, str) and METHOD.fullmatch(text)}


def test_the_lists_hold_what_the_server_uses_and_nothing_else():
    assert {*methods.COMMANDS, *methods.EVENTS, *methods.BROWSER_COMMANDS} == (
        methods_in_the_source()
    )
