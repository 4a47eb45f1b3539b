"""The pages of a soak run. Each tells the site of every action that reaches it."""

import asyncio
from collections import Counter

from aiohttp import web

BUTTONS = 40
DOWNLOAD = "download"

_SCRIPT = """<script>
const name = location.search.slice(1), socket = new WebSocket("%s" + location.search);
const early = [];
const tell = (what) => (socket.readyState ? socket.send(what) : early.push(what));
socket.onopen = () => early.splice(0).forEach(tell);
socket.onmessage = () => location.replace(location.href);
document.title = document.querySelector("h1").textContent = `shop-${name}-`;
addEventListener("click", ({ target }) => target.value && target.matches("button") &&
  tell(`${target.name} ${target.value}`));
addEventListener("input", ({ target }) =>
  tell(`fill ${target.files?.[0].name ?? target.value}`));
file.search = location.search;
file.onclick = () => void tell("download");
addEventListener("keydown", ({ key, target }) => target.id == "keys" && tell(`key ${key}`));
</script>"""


class Shop:
    def __init__(self, site):
        self.arrived = Counter()
        """By the page's name and the action."""
        self._sockets = {}
        buttons = "".join(f"<button name=click value={n}>Buy {n}</button>" for n in range(BUTTONS))
        self._page = site.page(
            "<h1></h1><label>Note <input></label><p id=keys tabindex=0>Keys</p>"
            f"<a href=#top>Top</a><button name=script hidden></button>{buttons}"
            f"<a id=file href={site.route(self._file)} download>File</a><input type=file>"
            + _SCRIPT
            % site.route(self._listen).replace("http", "ws")
        )

    def url(self, name):
        return f"{self._page}?{name}"

    async def navigate(self, name):
        """Make the page leave, and wait for the next one. False if it cannot be reached."""
        if (old := self._sockets.get(name)) is None or old.closed:
            return False
        await old.send_str("leave")
        async with asyncio.timeout(60):
            while self._sockets[name] is old:
                await asyncio.sleep(0.02)
        return True

    @staticmethod
    async def _file(request):
        title = f"shop-{request.query_string}-"
        return web.Response(
            text=title, headers={"Content-Disposition": f"attachment; filename={title}.txt"}
        )

    async def _listen(self, request):
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        self._sockets[request.query_string] = socket
        async for message in socket:
            self.arrived[request.query_string, message.data] += 1
        return socket
