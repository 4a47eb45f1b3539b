"""Fills in a form and reads the answer with the Python API, in a browser of its own.

python examples/read_page.py
"""

import asyncio
import threading
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

import arc_server


class Site(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        names = parse_qs(urlsplit(self.path).query).get("name")
        form = '<form><label>Name <input name="name"></label> <button>Greet</button></form>'
        page = f"<h1>Hello, {escape(names[0])}</h1>" if names else form
        self.send_response(200)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.end_headers()
        self.wfile.write(f"<!doctype html><title>Greeting</title><main>{page}</main>".encode())

    def log_message(self, format: str, *args: object) -> None:
        pass


async def main(url: str) -> None:
    async with arc_server.connect(browser="launch", headless=True) as browser:
        tab = await browser.open_url(url)
        print((await tab.read_page()).markdown)
        await tab.fill("label=Name", "Ada", submit=True)
        await tab.wait_for(text="Hello, Ada")
        print((await tab.read_page()).markdown)


if __name__ == "__main__":
    site = ThreadingHTTPServer(("127.0.0.1", 0), Site)
    threading.Thread(target=site.serve_forever, daemon=True).start()
    asyncio.run(main(f"http://127.0.0.1:{site.server_port}/"))
