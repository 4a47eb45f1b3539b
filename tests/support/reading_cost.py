"""What it costs to read a long page of the Python manual, and to get a ref to one link on it."""

import re

from tests.support.agent import read_in_parts

MOST_TO_READ, MOST_TO_FIND = 100_000, 1000
# The last is the line that repeats the links of a block of code.
ADDED = re.compile(
    r'\(ref=e\d+\)|```\w+|<br>|\[clickable "[^"]*" ref=e\d+\]|```\n *\[`.*\(ref=e\d+\)\n'
)


def letters(text):
    """Without Markdown's punctuation, and without digits, which it adds to number a list."""
    return re.findall(r"[^\W\d]", text)


async def within_budget(agent):
    tab = await agent.open("library/functions.html")
    text = await tab.evaluate("document.querySelector('[role=main]').innerText")
    parts = await read_in_parts(tab)
    found = await tab.call("find", query="link sys.breakpointhook()")
    markdown = "".join(part["markdown"] for part in parts)
    whole = letters(ADDED.sub("", markdown)) == letters(text)
    await tab.click(found.ref("link", "sys.breakpointhook()"), settle_ms=300)
    followed = (await tab.evaluate("location.hash")) == "#sys.breakpointhook"
    cost = sum(len(part.raw) for part in parts)
    print(f"read_page: {cost} characters in {len(parts)} replies, for {len(text)} of text")
    print(f"find: {len(found.raw)} characters. All the text: {whole}. The ref works: {followed}")
    return whole and followed and cost <= MOST_TO_READ and len(found.raw) <= MOST_TO_FIND
