"""Records as CSV, in which a page's text stays text."""

import csv
import io
import json
import re
from collections.abc import Iterable, Mapping, Sequence

_FORMULA = re.compile(r"[\t\r]|[\s\x00-\x1f\ufeff]*[=+\-@＝＋－＠]")
_AFTER_A_SEMICOLON = re.compile(r"""(?<=;)(?=[" ]*(?:[=@]|[+-](?![0-9.,%]*(?:;|$))))""")
"""Where the decimal mark is a comma, a spreadsheet begins a new cell there."""
_NUMBER = re.compile(r"[+-][.,]?[0-9][0-9.,]*(?:[eE][+-]?[0-9]+)?%?")


def defused(cell: str) -> str:
    """A spreadsheet takes a cell that begins with an apostrophe as text."""
    cell = _AFTER_A_SEMICOLON.sub("'", cell)
    return f"'{cell}" if _FORMULA.match(cell) and not _NUMBER.fullmatch(cell) else cell


def as_csv(records: Sequence[object], delimiter: str = ",") -> str:
    """One line a record, under a line of headings if the records have names for their values."""
    rows = [_cells(record) for record in records]
    if not any(isinstance(row, Mapping) for row in rows):
        return _written(rows, delimiter)
    names = list(dict.fromkeys(name for row in rows if isinstance(row, Mapping) for name in row))
    lines = ([row.get(n) for n in names] if isinstance(row, Mapping) else row for row in rows)
    return _written([names, *lines], delimiter)


def defused_csv(text: str, delimiter: str = ",") -> str:
    """For text that is to be saved as CSV just as it is. Raises `csv.Error`."""
    return _written(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter), delimiter)


def _cells(record: object) -> Mapping[object, object] | Sequence[object]:
    """The row of a table is its cells and nothing else, so that the file is that table."""
    if isinstance(record, Mapping) and isinstance(record.get("cells"), Mapping | list):
        record = record["cells"]
    return record if isinstance(record, Mapping | list) else [record]


def _text(value: object) -> str:
    match value:
        case None:
            return ""
        case str(text) | {"href": str(text)}:
            return text
        case list():
            return "\n".join(map(_text, value))
    return json.dumps(value, ensure_ascii=False)


def _written(rows: Iterable[Iterable[object]], delimiter: str) -> str:
    out = io.StringIO()
    lines = ([defused(_text(cell)) for cell in row] for row in rows)
    csv.writer(out, delimiter=delimiter).writerows(lines)
    return out.getvalue()
