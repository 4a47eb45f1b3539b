import psutil
import pytest

from arc_server.page import pdf_text
from tests.support.pdfs import pdf


async def test_a_pdf_that_takes_too_long_is_given_up_and_its_process_ended(monkeypatch):
    monkeypatch.setattr(pdf_text, "_SECONDS", 1)

    with pytest.raises(pdf_text.PdfUnreadable, match="not read in"):
        await pdf_text.pdf_text(pdf(b"BT /F1 1 Tf (a) Tj ET " * 2_000_000))

    running = [each.cmdline() for each in psutil.Process().children()]
    assert not any("pdf_extractor" in word for words in running for word in words)


async def test_a_pdf_with_too_much_text_is_refused(monkeypatch):
    monkeypatch.setattr(pdf_text, "_MOST_CHARS", 5)

    with pytest.raises(pdf_text.TooLarge):
        await pdf_text.pdf_text(pdf("one", "and two"))
