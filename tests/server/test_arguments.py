from typing import Annotated, Literal

import pytest
from pydantic import Field

from arc_core.errors import InvalidArguments
from arc_server.arguments import Arguments, Text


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
    ],
)
def test_a_wrong_argument_is_named_with_what_was_expected(sent, words):
    with pytest.raises(InvalidArguments) as refusal:
        Sample.parse("sample", sent)

    assert words in str(refusal.value)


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
