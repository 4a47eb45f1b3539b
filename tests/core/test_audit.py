import json
from datetime import UTC, datetime

import pytest

from arc_core.audit import Entry, loggable

NOON = datetime(2026, 10, 5, 12, tzinfo=UTC)


def test_a_line_has_the_node_servers_keys_and_a_version():
    line = Entry("click", "7", "https://example.com", None).line(NOON)

    assert line == (
        b'{"time":"2026-10-05T12:00:00.000Z","tool":"click","tab":"7",'
        b'"origin":"https://example.com","ok":true,"error":null,"version":1}\n'
    )


def test_an_error_is_cut_and_stays_on_its_line():
    line = Entry("click", None, None, "a\n\u2028\ud800" * 200).line(NOON)

    assert line.count(b"\n") == 1 and line.isascii()
    assert len(json.loads(line)["error"]) == 303


@pytest.mark.parametrize(
    ("sent", "carries_values"), [({"valeu": "x"}, True), ({"value": "x"}, False), ("x", False)]
)
def test_the_reason_is_withheld_where_a_value_was_typed(sent, carries_values):
    logged = loggable("no_match", "It holds HUNTER2", sent, carries_values=carries_values)

    assert "no_match" in logged and "HUNTER2" not in logged


def test_a_url_leaves_at_most_its_origin():
    sent = {"url": "shop.test/reset?token=" + "s3cret " * 50}
    error = f"Not valid: {sent['url'][:200]}. At https://a.test/b?c=d now"

    logged = loggable("invalid_url", error, sent, carries_values=False)

    assert logged == "Not valid: [redacted]. At https://a.test now"


def test_a_url_that_was_not_an_argument_is_cut_to_its_origin_too():
    error = loggable("no_match", "Not on https://a.test/x?k=1", {}, carries_values=False)

    assert error == "Not on https://a.test"


def test_what_a_refused_ref_quotes_of_the_page_is_not_logged():
    said = 'Ref e3 is stale: its place has changed. It showed "Ada" and now shows "Bob".'

    logged = loggable("stale_ref", said, {"selector": "e3"}, carries_values=False)

    assert logged == "Ref e3 is stale: its place has changed"
