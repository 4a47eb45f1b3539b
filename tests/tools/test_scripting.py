import pytest


@pytest.fixture
async def tab(arc):
    return await arc.open("<title>Notes</title><button>Keep</button><script>var own = 1</script>")


async def test_code_is_an_expression_or_statements_and_a_promise_is_awaited(tab):
    for code, form, result in [
        ("document.title // the title", "expression", "Notes"),
        ("document.title;", "expression", "Notes"),
        ("{b: 1, a: [null, 2.5, '<']}", "expression", {"b": 1, "a": [None, 2.5, "<"]}),
        ("''", "expression", ""),
        ("null", "expression", None),
        ("2n ** 70n", "expression", str(2**70)),
        ("typeof own", "expression", "undefined"),
        ("const A = 2; return A * 3", "statement", 6),
        ("const A = 3; return A * 3", "statement", 9),
        ("Promise.resolve(7)", "expression", 7),
        ("await (Promise.resolve(8))", "expression", 8),
        ("const r = await fetch(location.href); return r.status", "statement", 200),
    ]:
        reply = await tab.call("execute_javascript", code=code)
        assert (reply["form"], reply["result"], reply.get("note")) == (form, result, None), code


async def test_a_result_that_would_mislead_comes_with_a_note(tab):
    for code, result, word in [
        ("let n = 2; n * 3", None, "return"),
        ("document.body", {}, "HTMLBodyElement"),
        ("window", {}, "Window"),
        ("[new Map([[1, 2]])]", [{}], "Map"),
    ]:
        reply = await tab.call("execute_javascript", code=code)
        assert reply["result"] == result and word in reply["note"], code


async def test_each_way_of_failing_says_what_happened(tab):
    for code, failure, words in [
        ("null.name", "script_failed", "TypeError"),
        ("throw 'plain'", "script_failed", "plain"),
        ("Promise.reject(new RangeError('too far'))", "script_failed", "RangeError: too far"),
        ("const a = {}; a.a = a; return a", "result_not_json", "no JSON form"),
        ("let a = []; for (let i = 0; i < 900; i++) a = [a]; return a", "result_not_json", "deep"),
        ("document.title = 'Ran'; if (", "syntax_error", "does not parse"),
    ]:
        reply = await tab.fails("execute_javascript", code=code)
        assert reply["code"] == failure and words in reply["error"], code
    assert await tab.evaluate("document.title") == "Notes"


async def test_a_promise_that_never_settles_times_out(tab):
    reply = await tab.fails("execute_javascript", code="new Promise(() => {})", timeout_ms=100)

    assert reply["timedOut"]


async def test_a_reply_holds_no_half_character_and_no_raw_line_separator(tab):
    reply = await tab.call("execute_javascript", code=r"document.title = '\ud83d|\u2028|\\ud83d'")

    assert reply["result"] == "\ufffd|\u2028|\\ud83d"
    assert "\u2028" not in reply.raw
