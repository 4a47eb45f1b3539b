"""What an input costs at its limit against a tenth of that, and how soon one past it is refused.

Run it from the repository's root: python -m benchmarks.input_sizes
"""

import asyncio
import time

from tests.support.backends import on_devtools
from tests.support.site import serve_site

RUNS = 3
PAGE = "<title>Sizes</title><textarea></textarea><p>Some text</p>"
FIELD = {"selector": "textarea", "settle_ms": 0}


def inputs(url):
    """Each has a name, a tool, its limit, and the arguments for a given size."""

    def selector(n):
        return {"selector": ",".join(["p"] * (n // 2))}

    def address(n):
        return {"url": f"{url}#".ljust(n, "a"), "new_tab": False}

    def code(n):
        return {"code": "let a=0;" + "a++;" * (n // 4 - 2)}

    def lines(n):
        return FIELD | {"value": ("word " * 15 + "ends\n") * (n // 80)}

    return [
        ("selector", "query_elements", 10_000, selector),
        ("regex", "wait_for_text", 10_000, lambda n: {"regex": "text" + "|ab" * (n // 3 - 2)}),
        ("query", "list_tabs", 10_000, lambda n: {"query": "a " * (n // 2)}),
        ("value", "fill", 1_000_000, lines),
        ("text", "type", 2_000, lambda n: FIELD | {"text": "word " * (n // 5), "clear": True}),
        ("code", "execute_javascript", 2_000_000, code),
        ("steps", "batch", 200, lambda n: {"steps": [{"tool": "get_current_tab"}] * n}),
        ("url", "open_url", 2_000_000, address),
    ]


async def least_ms(agent, tool, arguments, *, ok):
    times = []
    for _ in range(RUNS):
        start = time.perf_counter()
        reply = await agent.attempt(tool, **arguments)
        times.append(time.perf_counter() - start)
        assert reply.ok == ok, reply.raw[:300]
    return min(times) * 1000


async def main():
    async with serve_site() as site, on_devtools(site) as agent:
        url = site.page(PAGE)
        await agent.open(url)
        print(
            "| Input | A tenth | The limit | Ratio | Twice the limit, refused |\n"
            + "|---" * 5
            + "|"
        )
        for name, tool, limit, arguments in inputs(url):
            small = await least_ms(agent, tool, arguments(limit // 10), ok=True)
            large = await least_ms(agent, tool, arguments(limit), ok=True)
            past = await least_ms(agent, tool, arguments(limit * 2), ok=False)
            times = f"{small:.0f} ms | {large:.0f} ms | {large / small:.1f} | {past:.0f} ms"
            print(f"| `{name}` of `{tool}` | {times} |", flush=True)
            await agent.call("reload_tab")


if __name__ == "__main__":
    asyncio.run(main())
