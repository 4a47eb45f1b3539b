import pytest
import quickjs
from hypothesis import given
from hypothesis import strategies as st

from arc_server.page.syntax import BadScript, checked


@pytest.mark.parametrize(
    "code",
    [
        "}); globalThis.ran = 1; (function(){",
        "}; globalThis.ran = 1; function g(){",
        "}, ran = 1, function(){",
        "1), (2",
        "}, g(){",
        "/*",
        "`",
        " \n",
    ],
)
def test_text_that_is_not_one_function_body_is_refused(code):
    with pytest.raises(BadScript):
        checked(code)


def test_the_error_has_the_parsers_message_and_the_line():
    with pytest.raises(BadScript, match=r"SyntaxError: .*\(line 2\)"):
        checked("let a = 1;\nlet = = 2;")


def test_checking_runs_nothing():
    assert checked("while (true) {}").form == "statement"


PIECES = [
    "}",
    "{",
    "(",
    ")",
    "]",
    "[",
    ",",
    ";",
    "function()",
    "ran=1",
    "/*",
    "*/",
    "//",
    "`",
    "\n",
]


@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=9).map("".join))
def test_code_that_passes_runs_nothing_until_it_is_called(code):
    try:
        script = checked(code)
    except BadScript as refusal:
        assert "Nothing ran" in str(refusal)
        return
    page = quickjs.Context()

    assert page.eval(f"typeof ({script.function})({{}}) + ' ' + typeof ran") == "function undefined"


def test_refused_text_leaves_nothing_behind_for_the_next_script():
    with pytest.raises(BadScript):
        checked("} let taken; const another = 1; {")

    assert checked("const taken = 1; return taken").form == "statement"
