"""An agent signs in with a password that it never learns."""

from urllib.parse import urljoin

from tests.apps import installs
from tests.apps.conftest import BROWSERS
from tests.apps.visitor import Visitor
from tests.support.agent import start_agent
from tests.support.secrets import secrets_file


async def test_sign_in_to_wagtail_with_a_named_secret(backend, wagtail, site, tmp_path_factory):
    folder = tmp_path_factory.mktemp("secrets")
    limits = {
        "ARC_MCP_SECRETS_FILE": str(
            secrets_file(folder, urljoin(wagtail.url, "/"), installs.PASSWORD)
        ),
        "ARC_MCP_PROTECT_SECRETS": "1",
        "ARC_MCP_AUDIT_LOG": str(folder / "audit.jsonl"),
    }

    async def sign_in(url):
        await visitor.open(url)
        user = {"selector": await visitor.ref("textbox", ".*sername.*"), "value": installs.USER}
        password = {"selector": await visitor.ref("textbox", ".*assword.*"), "secret": "shop"}
        return await visitor.tab.attempt("fill_form", fields=[user, password], submit=True)

    with (folder / "stderr").open("w") as log:
        async with (
            BROWSERS[backend]() as browser,
            start_agent(browser.environ | limits, site, stderr=log) as agent,
        ):
            visitor = Visitor(agent)
            elsewhere = await sign_in(wagtail.url.replace("127.0.0.1", "localhost"))
            at_home = await sign_in(wagtail.url)
            await visitor.line("1 Page")
            await visitor.call("get_html")

    assert at_home.ok and elsewhere["rule"] == "named_secrets"
    transcript = [elsewhere.raw, at_home.raw, *(reply.raw for _, reply in visitor.replies)]
    logs = [(folder / name).read_text() for name in ("audit.jsonl", "stderr")]
    assert installs.PASSWORD not in "".join(transcript + logs)
