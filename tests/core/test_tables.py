import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from arc_core.tables import as_csv, defused, defused_csv


@pytest.mark.parametrize(
    "cell", ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =1", "\tx", "\n=1", "＝1", "-", "-1e", "+1 555"]
)
def test_what_could_run_as_a_formula_becomes_text(cell):
    assert defused(cell) == "'" + cell


@pytest.mark.parametrize("cell", ["-5", "+3.5", "-1,234.50", "-.5", "-1e-3", "-4%", "a=b", ""])
def test_a_number_and_plain_text_stay_as_they_are(cell):
    assert defused(cell) == cell


def test_no_formula_begins_where_a_spreadsheet_splits_on_semicolons():
    assert defused("a;=1+1; @x;-2+3;-4,5; b") == "a;'=1+1;' @x;'-2+3;-4,5; b"


def test_the_headings_are_those_of_all_the_records():
    links = [{"text": "a", "href": "http://a/"}, {"text": "b", "href": "http://b/"}]
    records = [{"text": "One", "links": links}, {"text": None, "seen": True}, "Bare"]

    assert as_csv(records) == (
        'text,links,seen\r\nOne,"http://a/\nhttp://b/",\r\n,,true\r\nBare\r\n'
    )


def test_a_table_with_no_headings_gets_none():
    assert as_csv([{"cells": ["a", "b"], "times": ["2031"]}, [1, 2]]) == "a,b\r\n1,2\r\n"


def test_text_that_is_a_table_already_is_defused_cell_by_cell():
    assert defused_csv('a\t"=b"\n', "\t") == "a\t'=b\r\n"


@given(st.lists(st.lists(st.text('=+-@,"\n\r 1a'), min_size=2, max_size=3), max_size=4))
def test_a_reader_gets_back_each_cell(rows):
    read = list(csv.reader(io.StringIO(as_csv(rows), newline="")))

    assert read == [[defused(cell) for cell in row] for row in rows]
