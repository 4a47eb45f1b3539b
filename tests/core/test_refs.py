from hypothesis import given
from hypothesis import strategies as st

from arc_core.refs import Ledger, Source, Span

INBOX, ACCOUNT = Source("1", "inbox"), Source("2", "account")
readings = st.lists(st.tuples(st.sampled_from([INBOX, ACCOUNT]), st.sets(st.integers(1, 12))))


@given(readings)
def test_a_ref_is_given_once_and_leads_back_to_its_number(readings):
    ledger, meanings = Ledger(), {}

    for source, numbers in readings:
        for number, ref in ledger.give(source, numbers).items():
            assert meanings.setdefault(ref, (source, number)) == (source, number)

    assert len(set(meanings.values())) == len(meanings) == ledger.next - 1
    for ref, meaning in meanings.items():
        span = ledger.span_of(ref)
        assert (span.source, span.local + ref - span.first) == meaning
    assert ledger.span_of(0) is ledger.span_of(ledger.next) is None


def test_a_table_that_grows_takes_one_span_until_another_comes_between():
    ledger = Ledger(next=10)
    for source, numbers in [(INBOX, [1, 2]), (INBOX, [2, 3]), (ACCOUNT, [1]), (INBOX, [4])]:
        ledger.give(source, numbers)

    assert ledger.spans_in("1") == [Span(INBOX, 14, 1, 4), Span(INBOX, 10, 3, 1)]


def test_a_forgotten_ref_is_not_given_again():
    ledger = Ledger()
    ledger.give(INBOX, [1])
    ledger.give(ACCOUNT, range(1, 10_000, 2))

    assert ledger.span_of(1) is None
    assert ledger.give(INBOX, [1]) == {1: 5002}
