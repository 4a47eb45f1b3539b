from typing import Annotated, Literal

import pytest
from pydantic import Field

from arc_core.errors import InvalidArguments
from arc_server.calls.arguments import Arguments, Text


class Row(Arguments):
    value: Text


class Sample(Arguments):
    selector: str
    nth: int = Field(0, ge=0)
    exact: bool = False
    scope: Literal["all", "own"] = "all"
    rows: Annotated[list[Row], Field(max_length=2)] | None = None


def test_arguments_are_read_as_clients_send_them():
    sent = {"selector": "a", "nth": "3", "exact": "true", "scope": None, "rows": '[{"value": 7}]'}

    assert Sample.parse("sample", sent) == Sample(
        selector="a", nth=3, exact=True, rows=[Row(value="7")]
    )


@pytest.mark.parametrize(
    ("sent", "words"),
    [
        ({}, "selector: Field required"),
        ({"selecter": "a"}, "selecter: no such argument; did you mean selector?"),
        ({"selector": "a", "zzz": 1}, "it takes selector, nth"),
        ({"selector": "a", "nth": True}, "nth: Input should be a number"),
        ({"selector": "a", "nth": 1.5}, "nth: Input should be a valid integer"),
        ({"selector": "a", "nth": -1}, "nth: Input should be greater than or equal to 0"),
        ({"selector": "a", "scope": "mine"}, "scope: Input should be 'all' or 'own'"),
        ({"selector": "a", "rows": [{"valeu": "x"}]}, "rows.0: valeu: no such argument"),
        ({"selector": "a", "rows": "[{"}, "rows: Input should be a valid list"),
        ({"selector": "a" * 10_001}, "selector: it has 10001 characters, and may have at most"),
        ({"selector": "a", "rows": [{"value": "a" * 10_001}]}, "rows.0: value: it has 10001"),
        ({"selector": "a", "rows": ["a" * 10_001]}, "rows: it has 10001"),
        ({"selector": "a", "nth": 2**53}, "nth: a number may be at most"),
        ({"selector": "a", "nth": "9" * 400}, "nth: a number may be at most"),
        ({"selector": "a", "rows": [0] * 50_001}, "at most 50000 values in all"),
        ({"selector": "a", "rows": ["a" * 10_000] * 800}, "at most 8000000 characters in all"),
        ({"selector": "a", "rows": "[" * 20 + "]" * 20}, "nested at most 16 deep"),
    ],
)
def test_a_wrong_argument_is_named_with_what_was_expected(sent, words):
    with pytest.raises(InvalidArguments) as refusal:
        Sample.parse("sample", sent)

    assert words in str(refusal.value)


def test_an_argument_may_be_as_long_as_it_declares():
    class Essay(Arguments):
        text: Text = Field(max_length=20_000)

    assert Essay.parse("essay", {"text": "a" * 20_000}).text == "a" * 20_000
    with pytest.raises(InvalidArguments, match="at most 20000"):
        Essay.parse("essay", {"text": "a" * 20_001})


def test_half_a_character_in_a_list_sent_as_text_is_replaced():
    sent = {"selector": "a", "rows": '[{"value": "\\ud800"}]'}

    assert Sample.parse("sample", sent).rows == [Row(value="\ufffd")]


def test_a_refusal_does_not_quote_the_value():
    with pytest.raises(InvalidArguments) as refusal:
        Sample.parse("sample", {"selector": "a", "rows": [{"value": ["hunter2"]}]})

    assert "hunter2" not in str(refusal.value)


def test_the_schema_is_flat():
    row = {"type": "object", "properties": {"value": {"type": "string"}}, "required": ["value"]}

    assert Sample.flat_schema()["properties"]["rows"] == {
        "type": "array",
        "items": row,
        "maxItems": 2,
    }
