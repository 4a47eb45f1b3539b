import pytest

from arc_core.arc_data.encoding import load_document, moment, text
from arc_core.arc_data.errors import ArcDataError
from arc_core.arc_data.times import from_chromium_time, iso, to_chromium_time


@pytest.mark.parametrize(
    ("raw", "cause"),
    [
        (b"", "empty"),
        (b'{"version": 1, "secret": "caf\xc3', "cut off or is not UTF-8"),
        (b'{"version": 1, "secret": ', "cut off or is not valid JSON (line 1"),
        (rb'{"version": 1, "secret": "file:///C:\Users"}', "not valid JSON"),
        (b'["secret"]', "does not hold a JSON object"),
        (b'{"version": 2}', "version 2,"),
        (b'{"version": "1"}', 'version "1",'),
        (b'{"version": true}', "an unknown version"),
        (b'{"version": "secret"}', "an unknown version"),
        (b'{"version": ["secret"]}', "an unknown version"),
        (b'{"secret": 1}', "no version"),
        pytest.param(b"[" * 100_000, "nested too deeply", id="deep"),
        pytest.param(b"9" * 5000, "number too long", id="long number"),
    ],
)
def test_an_unreadable_file_is_named_with_the_cause_and_none_of_its_content(raw, cause):
    with pytest.raises(ArcDataError) as raised:
        load_document(raw, "Some.json")

    message = str(raised.value)
    assert "Some.json" in message
    assert cause in message
    assert "secret" not in message


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_byte_order_mark_and_crlf_change_nothing(encoding):
    raw = '{\r\n"version": 1,\r\n"title": "東京"}\r\n'.encode(encoding)

    assert load_document(raw, "f") == {"version": 1, "title": "東京"}


def test_half_a_surrogate_pair_is_replaced():
    assert text("🍮 cut \ud83c") == "🍮 cut \ufffd"


@pytest.mark.parametrize(
    "value", [None, "", "5", True, float("nan"), float("inf"), -63114076800.0, 10**400]
)
def test_a_time_that_is_no_date_is_unknown(value):
    assert moment(value) is None


def test_times_are_written_in_utc_with_milliseconds():
    assert iso(moment(0)) == "2001-01-01T00:00:00.000Z"
    assert iso(moment(812419200.175741)) == "2026-09-30T00:00:00.175Z"
    assert iso(1e18) is None


def test_chromium_times_keep_their_microseconds():
    stored = 13435264800123457

    assert iso(from_chromium_time(stored)) == "2026-09-30T18:00:00.123Z"
    assert to_chromium_time(from_chromium_time(stored)) == stored
