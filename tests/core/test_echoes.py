import base64
import html
import json
from urllib.parse import quote, quote_plus

import pytest

from arc_core.echoes import Echoes

VALUE = "Tr0ub4dor &  <é>'\"_🍮/3"
ECHOES = Echoes([VALUE, "4711", " "])


@pytest.mark.parametrize(
    "echo",
    [
        VALUE,
        VALUE.upper(),
        " ".join(VALUE.split()),
        VALUE.replace("_", "\\_"),
        quote(VALUE),
        quote(quote_plus(VALUE, safe=""), safe="+"),
        html.escape(VALUE),
        json.dumps(VALUE)[1:-1],
    ],
)
def test_a_value_is_hidden_however_it_is_quoted(echo):
    assert ECHOES.hide(f"a{echo}b {echo}") == "a[redacted]b [redacted]"
    assert ECHOES.occur_in(echo)


@pytest.mark.parametrize("user", ["", "a:", "ab:", "abc:"])
def test_base64_hides_no_value(user):
    coded = base64.urlsafe_b64encode((user + VALUE).encode()).decode()

    assert len(ECHOES.hide(coded).replace("[redacted]", "")) <= len(user) * 2 + 4


def test_a_short_value_counts_only_as_a_whole_word():
    shown = ECHOES.hide("4711, pin%3D4711, 147110 and e4711")

    assert shown == "[redacted], pin%3D[redacted], 147110 and e4711"


def test_no_cut_lets_a_piece_through():
    text = f"4711 ({VALUE}) 4711"
    parts = [ECHOES.hide(text[at], text[:at], text[at + 1 :]) for at in range(len(text))]

    assert "".join(parts).replace("[redacted]", "") == " () "
    assert ECHOES.hide("Was Tr0ub4… and so on…") == "Was [redacted]… and so on…"


def test_with_no_value_nothing_is_hidden():
    assert not Echoes() and not Echoes().occur_in("a") and Echoes().hide("a") == "a"
