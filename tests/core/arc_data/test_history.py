from dataclasses import replace

from arc_core.arc_data.history import HistoryQuery
from arc_core.arc_data.words import Words


def test_queries_are_values_in_which_the_case_of_a_word_does_not_count():
    query = HistoryQuery("Default", Words.of("Plum JAM"), since=0, until=None, limit=5)

    assert query == replace(query, words=Words.of("plum jam"))
    assert query != replace(query, words=Words.of("plum"))
