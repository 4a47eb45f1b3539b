"""Small PDFs, written out by hand, and a site's answers that are files."""

import zlib
from pathlib import Path

from aiohttp import web

_LOCK = b"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<%s>/U<%s>>>/ID[<01><01>]" % ((b"ab" * 32,) * 2)


def pdf(*pages, encrypted=False, padding=0):
    """Each page is its lines of text, or as bytes its drawing commands."""
    kids = b" ".join(b"%d 0 R" % (4 + 2 * n) for n in range(len(pages)))
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Kids[%s]/Count %d>>" % (kids, len(pages)),
        b"<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
    ]
    for page in pages:
        drawn = zlib.compress(page if isinstance(page, bytes) else _lines(page))
        objects += [
            b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents %d 0 R"
            b"/Resources<</Font<</F1 3 0 R>>>>>>" % (len(objects) + 2),
            b"<</Filter/FlateDecode/Length %d>>\nstream\n%s\nendstream" % (len(drawn), drawn),
        ]
    body, table = bytearray(b"%PDF-1.4\n%" + b"x" * padding + b"\n"), b"0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += b"%010d 00000 n \n" % len(body)
        body += b"%d 0 obj\n%s\nendobj\n" % (number, content)
    size, lock = len(objects) + 1, _LOCK if encrypted else b""
    end = b"xref\n0 %d\n%strailer\n<</Size %d/Root 1 0 R%s>>\nstartxref\n%d\n%%%%EOF\n"
    return bytes(body + end % (size, table, size, lock, len(body)))


def _lines(text):
    shown = b" ".join(b"<%s> '" % line.encode().hex().encode() for line in text.split("\n"))
    return b"BT /F1 12 Tf 14 TL 20 780 Td %s ET" % shown


def served(site, body, content_type="application/pdf", host="127.0.0.1", **headers):
    """The URL of a file. A header's name has `_` for `-`."""

    async def handler(request):
        named = {name.replace("_", "-"): value for name, value in headers.items()}
        return web.Response(body=body, content_type=content_type, headers=named)

    return site.route(handler, host)


def attachment(site, name, body=b"crate,count\nfig,4\n", host="127.0.0.1"):
    disposition = f'attachment; filename="{name}"'
    return served(site, body, "application/octet-stream", host, Content_Disposition=disposition)


def saved(reply):
    """The file that a short reply names."""
    data = Path(reply["path"]).read_bytes()
    assert len(data) == reply["bytes"] and len(reply.raw) < 700
    return data
