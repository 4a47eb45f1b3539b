"""No spelling of a blocked origin passes. Chromium says where each spelling leads."""

import asyncio
import json

from hypothesis import given, settings
from hypothesis import strategies as st

from arc_core.errors import ToolError
from arc_core.urls import absolute
from arc_server.config import GuardrailSettings
from arc_server.guardrails.policy import Guardrails

RULES = "bank.test, *.bank.test, bücher.test, 127.0.0.1, [::1]"
BLOCKED = {"bank.test", "xn--bcher-kva.test", "127.0.0.1", "[::1]", "[::ffff:7f00:1]"}
HOSTS = [
    *("bank.test", "www.bank.test", "bücher.test", "bu\u0308cher.test", "xn--bcher-kva.test"),
    *("127.0.0.1", "127.1", "0x7f.0.0.1", "0177.0.0.01", "2130706433", "0x7f000001"),
    *("[::1]", "[0:0:0:0:0:0:0:1]", "[::ffff:127.0.0.1]", "shop.test", "bank.test.shop.test"),
]
HOST_OF = """urls => urls.map((text) => {
  try {
    let url = new URL(text);
    while (["blob:", "view-source:", "filesystem:"].includes(url.protocol)) {
      url = new URL(url.href.slice(url.protocol.length));
    }
    return /^(http|ws)s?:$/.test(url.protocol) ? url.hostname : "";
  } catch {
    return "";
  }
})"""
DISGUISES = (
    str.upper,
    lambda letter: "".join(f"%{byte:02x}" for byte in letter.encode()),
    lambda letter: chr(ord(letter) + 0xFEE0) if letter.isascii() else letter,
    lambda letter: "。" if letter == "." else letter + "\u00ad",
    lambda letter: letter + "\t",
    lambda letter: "\u200b" + letter,
)


@st.composite
def spellings(draw):
    def one_of(*choices):
        return draw(st.sampled_from(choices))

    letters = list(one_of(*HOSTS))
    for at in draw(st.sets(st.integers(0, len(letters) - 1), max_size=3)):
        letters[at] = one_of(*DISGUISES)(letters[at])
    return "".join(
        [
            one_of("", "", " \n", "blob:", "view-source:", "View-Source:blob:", "filesystem:"),
            one_of("http:", "https:", "hTTps:", "ht\ntp:", "wss:"),
            one_of("//", "//", "", "/", "\\\\", "/\\/"),
            one_of("", "", "shop.test@", "a:b@c@", "shop.test%2f@", "shop.test\\@", "shop.test#@"),
            *letters,
            one_of("", "", ".", "..", "%2e", "。"),
            one_of("", ":", ":443", ":0080"),
            one_of("", "/", "/temporary/a", "\\@shop.test", "#@shop.test", "?@shop.test", " "),
        ]
    )


async def test_no_spelling_of_a_blocked_origin_passes(chromium, tmp_path):
    guardrails = Guardrails(GuardrailSettings(blocked_origins=RULES), tmp_path)
    loop = asyncio.get_running_loop()
    outcomes = set()

    def loaded_from(url):
        """What the browser would be handed, or None if the guardrails refuse it."""
        try:
            guardrails.require_destination(url)
        except ToolError:
            return None
        return absolute(url)

    def is_blocked(host):
        return host.rstrip(".") in BLOCKED or host.rstrip(".").endswith(".bank.test")

    @settings(max_examples=settings().max_examples // 2)
    @given(st.lists(spellings(), min_size=10, max_size=10))
    def check(urls):
        urls += filter(None, [loaded_from(url) for url in urls])
        params = {"expression": f"({HOST_OF})({json.dumps(urls)})", "returnByValue": True}
        asking = asyncio.run_coroutine_threadsafe(page.send("Runtime.evaluate", params), loop)
        for url, host in zip(urls, asking.result()["result"]["value"], strict=True):
            outcomes.add((is_blocked(host), loaded_from(url) is None))
            if is_blocked(host):
                assert loaded_from(url) is None
                assert guardrails.refusal(url, changes=True)

    async with chromium.attached(chromium.users_tab) as page:
        await asyncio.to_thread(check)

    assert {(True, True), (False, False)} <= outcomes
