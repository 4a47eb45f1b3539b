import json

from hypothesis import given
from hypothesis import strategies as st

from arc_core import wire

broken_text = st.text(st.characters() | st.sampled_from("\ud83d\ude00\\u\u2028\u0085d8"))


@given(broken_text)
def test_what_is_sent_is_one_line_of_valid_utf8(text):
    sent = wire.encode({text: [text]})

    assert sent.splitlines() == [sent]
    assert json.loads(sent.encode())


@given(st.text())
def test_whole_characters_go_there_and_back(text):
    assert wire.decode(wire.encode(text)) == text
    assert wire.decode(json.dumps(text)) == text


@given(broken_text)
def test_only_half_characters_are_replaced(text):
    repaired = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")

    assert wire.decode(json.dumps(text)) == repaired
