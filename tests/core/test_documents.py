import pytest
from hypothesis import given
from hypothesis import strategies as st

from arc_core.documents import Document, decoded, is_pdf, is_unicode
from arc_core.errors import InvalidArguments


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_text_is_decoded_in_the_encodings_that_exports_use(encoding):
    assert decoded("café,€4\r\n".encode(encoding)) == "café,€4\r\n"
    assert is_unicode("café".encode(encoding)) == (encoding != "cp1252")


@pytest.mark.parametrize("data", [b"PK\3\4\0\0", b"\1\2\3 binary"])
def test_what_is_not_text_is_not_decoded(data):
    assert decoded(data) is None


def test_a_text_that_speaks_of_pdfs_is_none():
    assert is_pdf(b"\n%PDF-1.7") and is_pdf(b"rubbish %PDF-1.7 %%EOF\n")
    assert not is_pdf(b"A PDF begins with %PDF-1.7")


def test_pages_with_no_text_are_counted():
    assert Document.of_pages(["a"]).note is None
    assert "1 of its pages" in Document.of_pages(["a", " "]).note
    assert "has no text" in Document.of_pages([""]).note


def test_a_part_ends_with_a_page_or_else_a_line():
    document = Document.of_pages(["one", "two"])

    assert document.part(0, 30) == ("## Page 1 of 2\n\none\n\n", document.start_of(2))
    assert Document("first line\nsecond").part(0, 14) == ("first line\n", 11)
    with pytest.raises(InvalidArguments):
        document.start_of(3)


@given(st.lists(st.text("a\n", max_size=40), min_size=1, max_size=4), st.integers(1, 60))
def test_the_parts_end_to_end_are_the_whole(pages, most):
    document, parts, offset = Document.of_pages(pages), [], 0
    while offset is not None:
        text, offset = document.part(offset, most)
        parts.append(text)

    assert "".join(parts) == document.text and all(0 < len(part) <= most for part in parts)
