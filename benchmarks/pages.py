"""The pages that every contender works on."""

import asyncio
import html
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from aiohttp import web

from tests.support.site import Site

MANUAL = Path(os.environ.get("PYTHON_MANUAL", "/usr/share/doc/python3.11/html"))
EMAIL, PASSWORD = "ada@example.com", "correct horse"
GREETING = f"Welcome, {EMAIL}"
REQUEST_MS = 1000

# The page keeps its own record of what was done to it, where any script world can read it.
_ORDINARY = """<title>Ordinary</title><link rel=icon href=data:,>
<body data-clicks=0 data-trusted=0 data-typed=0 style="background: #06c">
<button onclick="document.body.dataset.clicks++; document.body.dataset.trusted -= -event.isTrusted"
>Count</button>
<label>Name <input oninput="document.body.dataset.typed = this.value"></label>
""" + ("<p>A line of an ordinary page." * 200)

_REPORT = """<title>Reports</title><link rel=icon href=data:,><p id=report>No report</p>
<button onclick="fetch('{source}?' + document.body.dataset.round).then((answer) => answer.text())
  .then((text) => (report.textContent = text))">Load</button>"""

_FORM = """<title>Sign in</title><link rel=icon href=data:,>
<main><h1>Sign in</h1><form method="post" action="{action}">
<label>Email <input name="email" type="email"></label>
<label>Password <input name="password" type="password"></label>
<button>Sign in</button></form></main>"""


@dataclass(frozen=True)
class Pages:
    ordinary: str
    report: str
    sign_in: str
    manual: str
    table: str
    huge_table: str

    @classmethod
    def on(cls, site: Site) -> Self:
        site.folders.append(MANUAL)
        return cls(
            ordinary=site.page(_ORDINARY),
            report=site.page(_REPORT.format(source=site.route(_slow_report))),
            sign_in=site.page(_FORM.format(action=site.route(_home))),
            manual=site.url("library/stdtypes.html"),
            table=site.page(_table(5_000)),
            huge_table=site.page(_table(50_000)),
        )


async def _slow_report(request: web.Request) -> web.Response:
    await asyncio.sleep(REQUEST_MS / 1000)
    return web.Response(text=f"Report {request.query_string} is ready")


async def _home(request: web.Request) -> web.Response:
    sent = await request.post()
    known = sent.get("password") == PASSWORD
    heading = f"Welcome, {html.escape(str(sent.get('email')))}" if known else "Wrong password"
    page = f"<!doctype html><title>Home</title><link rel=icon href=data:,><h1>{heading}</h1>"
    return web.Response(text=page, content_type="text/html")


def _table(rows: int) -> str:
    head = "<title>Invoices</title><table style='table-layout: fixed; width: 100%'>"
    head += "<tr><th>Invoice<th>Customer<th>Amount<th>Action"
    return head + "".join(
        f"<tr><td>Invoice {n}<td>Customer {n * 7919 % 1000}<td>{n * 31 % 997}.00"
        "<td><button>Pay</button>"
        for n in range(1, rows + 1)
    )
