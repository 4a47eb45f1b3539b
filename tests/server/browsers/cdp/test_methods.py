import ast
import re
from pathlib import Path

import arc_server
from arc_server.browsers.cdp import methods

SERVER = Path(arc_server.__file__).parent
METHOD = re.compile(
    r"(Accessibility|Browser|CSS|DOM\w*|Debugger|Emulation|Fetch|IO|Input|Inspector|Log|Network"
    r"|Overlay|Page|Performance|Runtime|Storage|Target)\.[a-z]\w+"
)


def methods_in_the_source():
    paths = set(SERVER.rglob("*.py")) - {Path(methods.__file__)}
    nodes = (node for path in paths for node in ast.walk(ast.parse(path.read_text("utf-8"))))
    texts = (node.value for node in nodes if isinstance(node, ast.Constant))
    return {text for text in texts if isinstance(text, str) and METHOD.fullmatch(text)}


def test_the_lists_hold_what_the_server_uses_and_nothing_else():
    unrelayed = (*methods.BROWSER_COMMANDS, *methods.BROWSER_EVENTS)
    assert {*methods.COMMANDS, *methods.EVENTS, *unrelayed} == methods_in_the_source()


def test_only_the_back_ends_and_the_released_parsers_name_a_method():
    root = SERVER.parents[2]
    sources = [*SERVER.rglob("*.py"), *root.glob("packages/core/**/*.py")]
    sources += root.glob("page_js/src/**/*.js")
    names = [*methods.COMMANDS, *methods.EVENTS, *methods.BROWSER_COMMANDS]
    naming = {path for path in sources if any(n in path.read_text("utf-8") for n in names)}

    outside = {path.name for path in naming if SERVER / "browsers" not in path.parents}

    assert naming and outside <= {"console_log.py", "network_log.py"}
