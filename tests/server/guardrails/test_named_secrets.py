import html
from pathlib import Path

import pytest
from aiohttp import web

from tests.support.secrets import PASSWORD, redirected_as_it_is_filled, secrets_file

FIELDS = """<input id=user name=user><input id=pw name=pw type=password aria-label=Password>
<button>Sign in</button>"""
SECRET = {"selector": "#pw", "secret": "shop"}
ECHO = """<script>pw.oninput = () => {
  const text = document.title = out.textContent = link.title = user.value = pw.value;
  link.href = "/next?x=" + encodeURIComponent(text);
  console.log(JSON.stringify({ text }), btoa("ada:" + text));
}</script>"""


@pytest.fixture
def variables(tmp_path):
    return {"SECRETS_FILE": secrets_file(tmp_path), "OUTPUT_DIR": tmp_path / "out"}


@pytest.fixture
async def agent(guarded, variables):
    async with guarded(PROTECT_SECRETS=1, **variables) as agent:
        yield agent


@pytest.fixture
def sign_in(site):
    """A page whose form is posted to `sign_in.posted`, and answered with what it held."""

    async def receive(request):
        page.posted.append(dict(await request.post()))
        text = f"<p>Wrong: {html.escape(page.posted[-1]['pw'])}"
        return web.Response(text=text, content_type="text/html")

    def page(host="127.0.0.1"):
        return site.page(
            f"<form method=post action={site.route(receive)}>{FIELDS}</form>", host=host
        )

    page.posted = []
    return page


async def test_it_signs_in_where_a_typed_password_is_refused(agent, guarded, variables, sign_in):
    tab = await agent.open(sign_in())
    assert "hand_over" in (await tab.fails("fill", selector="#pw", value="x"))["error"]

    fields = [{"selector": "#user", "value": "ada"}, SECRET]
    reply = await tab.call("fill_form", fields=fields, submit=True, observe="page")

    assert sign_in.posted == [{"user": "ada", "pw": PASSWORD}]
    assert "Wrong" in reply.raw and "Tr0ub" not in reply.raw + agent.log.read_text()
    async with guarded(LABEL="other", **variables) as other:
        assert (await other.call("get_page_content", tab_id=tab.id))["text"] == "Wrong: [redacted]"


async def test_on_arc_with_no_port_too(guarded, variables, simulator, sign_in):
    async with guarded(simulator.environ, PROTECT_SECRETS=1, **variables) as agent:
        tab = await agent.open(sign_in())
        await tab.call("fill", **SECRET, submit=True, wait_for="text=Wrong")

    assert sign_in.posted == [{"user": "", "pw": PASSWORD}]


async def test_a_page_that_redirects_as_it_is_filled_passes_nothing_on(agent, site):
    await redirected_as_it_is_filled(agent, site)

    assert "Tr0ub" not in agent.log.read_text()


async def test_only_a_secret_field_takes_it(guarded, variables, chromium):
    async with guarded(**variables) as agent:
        tab = await agent.open(f"{FIELDS}<textarea></textarea><div contenteditable>Note</div>")
        # For as long as it holds a card's number, any field counts as secret.
        await tab.fill("textarea", "4242 4242 4242 4242")
        for selector in ("#user", "textarea", "[contenteditable]"):
            reply = await tab.fails("fill", selector=selector, secret="shop")
            assert reply["rule"] == "named_secrets"
        await chromium.evaluate(tab.id, "void (pw.onfocus = pw.onbeforeinput = () => user.focus())")
        await tab.attempt("fill", **SECRET)

        assert await chromium.evaluate(tab.id, "user.value") == ""


@pytest.mark.parametrize(
    ("top", "inner"), [("127.0.0.1", "localhost"), ("localhost", "127.0.0.1"), ("localhost",) * 2]
)
async def test_the_origin_that_counts_is_the_frames(agent, site, sign_in, top, inner):
    tab = await agent.open(site.page(f"<iframe src={sign_in(inner)}></iframe>", host=top))
    field = (await tab.snapshot()).ref("textbox", "Password")

    reply = await tab.attempt("fill", selector=field, secret="shop", submit=True)

    if inner == "localhost":
        assert reply["blocked"] and f"http://localhost:{site.port}" in reply["error"]
        assert not sign_in.posted and not agent.audited()[-1]["ok"]
    else:
        assert sign_in.posted == [{"user": "", "pw": PASSWORD}]


async def test_no_reply_or_file_holds_an_echo(agent):
    tab = await agent.open(f"{FIELDS}<p id=out></p><a id=link href=/>Next</a>{ECHO}")
    await tab.call("console_messages")

    texts = [(await tab.call("fill", **SECRET, observe="diff")).raw]
    for tool in ("snapshot", "read_page", "get_html", "get_links", "console_messages"):
        texts.append((await tab.call(tool)).raw)
    texts.append((await agent.call("list_tabs")).raw)
    texts.append(Path((await tab.call("get_html", save_as="page"))["path"]).read_text())
    parts = [
        (await tab.call("get_page_content", selector="#out", offset=at, max_chars=5))["text"]
        for at in (0, 5, 10)
    ]

    assert not [text for text in texts if "ub4dor" in text or "[redacted" not in text]
    assert parts == ["[redacted]"] * 3
    assert (await agent.call("list_tabs", query="ub4dor"))["count"] == 0
    for tool in ("screenshot", "save_pdf"):
        assert (await tab.fails(tool))["rule"] == "named_secrets"


@pytest.mark.parametrize("framed", [False, True])
async def test_scripts_and_secrets_never_share_a_document(agent, sign_in, framed):
    tab = await agent.open(f"<iframe src={sign_in()}></iframe>" if framed else sign_in())
    await tab.evaluate("Object.getOwnPropertySymbols(self).forEach((key) => delete self[key])")
    assert "reload_tab" in (await tab.fails("fill", **SECRET))["error"]

    await tab.call("reload_tab")
    await tab.call("fill", **SECRET)

    assert (await tab.fails("execute_javascript", code="1"))["rule"] == "named_secrets"
    assert (await tab.fails("open_url", url="javascript:void 0", new_tab=False))["blocked"]
    await tab.call("screenshot")
    await tab.call("reload_tab")
    assert await tab.evaluate("1") == 1


async def test_the_agent_learns_names_and_origins_and_cannot_reach_the_file(agent, variables):
    tab, path = await agent.open(f"{FIELDS}<input type=file>"), variables["SECRETS_FILE"]

    status = (await agent.call("arc_status"))["guardrails"]
    assert status["secrets"] == [{"name": "shop", "origin": "127.0.0.1"}]
    assert "shop (127.0.0.1)" in (await tab.fails("fill", selector="#pw", secret="mail"))["error"]
    for wrong in ({"selector": "#pw"}, SECRET | {"value": ""}, SECRET | {"input": "trusted"}):
        assert (await tab.fails("fill", **wrong))["code"] == "invalid_arguments"
    upload = await tab.fails("upload_file", selector="[type=file]", paths=[str(path)])
    opening = await agent.fails("open_url", url=path.as_uri())
    assert upload["rule"] == opening["rule"] == "sensitive_paths"
