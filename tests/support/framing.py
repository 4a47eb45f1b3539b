"""A page that frames another site, which then speaks in every way that a frame can.

All that comes from that frame says `hush`, and all that is the page's own says `own`.
"""

from html import escape

from aiohttp import web

from tests.support.agent import eventually

SIBLINGS = "--host-resolver-rules=MAP *.shop.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, "
SIBLINGS += "EXCLUDE localhost"
"""A browser's flag. Hosts under shop.test are one site, so their frames share a process."""


class Origin:
    def __init__(self, site, host="127.0.0.1"):
        self.site = site
        self.host = host
        self.rule = f"{host}:{site.port}"

    def url(self, path):
        return self.site.url(path, self.host)

    def page(self, html):
        return self.site.page(html, host=self.host)

    def answers(self, text="", **options):
        async def handler(request):
            return web.Response(text=text, **options)

        return self.site.route(handler, self.host)

    def script(self, source):
        return self.answers(source, content_type="text/javascript")

    def redirect(self, url):
        return self.answers(status=302, headers={"Location": url})


class Framing:
    def __init__(self, ours, theirs):
        self.ours = ours
        self.theirs = theirs
        self._arrived = []
        self._expected = 0
        self._beacon = ours.site.route(self._arrive, ours.host)
        self.redirect = ours.redirect(theirs.url("missing?hush-redirected-to"))
        back = theirs.redirect(ours.url("missing?hush-redirected-back"))
        own_frame = self._speaks("own-srcdoc")
        self.url = ours.page(
            f"""<iframe src="{self._their_page()}"></iframe>
            <iframe srcdoc="{escape(own_frame)}"></iframe>{self._speaks("own-page")}
            <img src="{self.redirect}"><img src="{back}">"""
        )

    async def spoken(self):
        """Wait until every frame and worker of one load has had its say."""

        async def all_arrived():
            return len(self._arrived) >= self._expected

        await eventually(all_arrived)
        self._arrived.clear()

    async def _arrive(self, request):
        self._arrived.append(request.query_string)
        return web.Response(status=404, text=request.query_string)

    def _says(self, words):
        self._expected += 1
        return f"console.log('{words}'); fetch('{self._beacon}?{words}', {{ mode: 'no-cors' }});"

    def _speaks(self, words):
        return f"<script>{self._says(words)}</script>"

    def _their_page(self):
        ours, theirs = self.ours, self.theirs
        data = theirs.answers("hush-body", headers={"X-Note": "hush-header"})
        library = ours.script("console.log(word); throw new Error(word)")
        return theirs.page(
            f"""<script>word = 'hush-library'</script><script src="{library}?hush"></script>
            <iframe name=hush-name srcdoc="{escape(self._speaks("hush-srcdoc"))}"></iframe>
            <iframe sandbox=allow-scripts srcdoc="{escape(self._speaks("hush-boxed"))}"></iframe>
            <iframe src="{ours.page(self._speaks("hush-nested"))}?hush"></iframe>
            <iframe id=blank></iframe><iframe id=gone></iframe>
            <script>
              blank.contentWindow.eval(`{self._says("hush-blank")}`);
              gone.contentWindow.eval("console.log('hush-gone')");
              gone.remove();
              new Worker('{theirs.script(self._says("hush-worker"))}');
              new WebSocket('{ours.url("missing?hush-socket").replace("http", "ws")}');
              const asks = {{ headers: {{ 'X-Note': 'hush' }} }};
              fetch('{ours.url("missing?hush-preflight")}', asks).catch(() => fetch('{data}'))
                .then((answer) => answer.text()).then(() => {{ {self._says("hush-frame")} }});
            </script>"""
        )
