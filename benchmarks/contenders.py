"""The same work, in each server's own tools and at its quickest."""

import json
import re
from abc import ABC, abstractmethod
from typing import Any

from benchmarks.client import Answer, CallFailed, Client
from benchmarks.pages import EMAIL, GREETING, PASSWORD

_MOST_LOOKS = 50


class Contender(ABC):
    """Works in one tab of its own. With `waits`, an action is followed by its default wait."""

    REF: str
    """Matches a snapshot's line, given `role` and `name`, and captures its ref."""

    def __init__(self, client: Client, *, waits: bool) -> None:
        self.client = client
        self.waits = waits

    def ref(self, snapshot: str, role: str, name: str) -> str:
        if found := re.search(self.REF.format(role=role, name=name), snapshot):
            return found[1]
        raise CallFailed(f"The snapshot has no {role} named {name}.")

    def form(self, snapshot: str) -> list[tuple[str, str]]:
        values = {"Email": EMAIL, "Password": PASSWORD}
        return [(self.ref(snapshot, "textbox", name), value) for name, value in values.items()]

    @abstractmethod
    async def open(self, url: str) -> None: ...

    @abstractmethod
    async def load(self, url: str) -> None: ...

    @abstractmethod
    async def evaluate(self, expression: str) -> Any: ...

    @abstractmethod
    async def click(self, ref: str) -> object: ...

    @abstractmethod
    async def fill(self, ref: str, value: str) -> object: ...

    @abstractmethod
    async def screenshot(self) -> Answer: ...

    @abstractmethod
    async def snapshot(self) -> str: ...

    @abstractmethod
    async def sign_in(self, url: str) -> str:
        """Read the form, fill it by its refs, send it, and give what the next page says."""

    async def trusted_click(self, ref: str) -> object:
        return await self.click(ref)

    async def click_and_look(self, ref: str) -> str:
        await self.click(ref)
        return await self.snapshot()

    async def first_part(self) -> str:
        return await self.snapshot()


class Ours(Contender):
    """In compact mode, as the README sets it up."""

    REF = r'{role} "{name}".*? (@e\d+)'

    async def _call(self, tool: str, **arguments: object) -> str:
        return (await self.client.call(tool, tab_id=self.tab_id, **arguments)).text

    async def _act(self, tool: str, **arguments: object) -> object:
        return await self._call(tool, **arguments, **({} if self.waits else {"settle_ms": 0}))

    async def open(self, url: str) -> None:
        self.tab_id = re.findall(r"\bt\d+\b", (await self.client.call("open_url", url=url)).text)[0]

    async def load(self, url: str) -> None:
        await self._call("open_url", url=url, new_tab=False, timeout_ms=30_000)

    async def evaluate(self, expression: str) -> Any:
        return json.loads((await self._call("execute_javascript", code=expression)).split("\n")[-2])

    async def click(self, ref: str) -> object:
        return await self._act("click", selector=ref)

    async def trusted_click(self, ref: str) -> object:
        return await self._act("click", selector=ref, input="trusted")

    async def click_and_look(self, ref: str) -> str:
        return await self._call("click", selector=ref, observe="diff")

    async def fill(self, ref: str, value: str) -> object:
        return await self._act("fill", selector=ref, value=value)

    async def screenshot(self) -> Answer:
        return await self.client.call("screenshot", tab_id=self.tab_id)

    async def snapshot(self) -> str:
        reply = await self._call("snapshot", max_chars=8_000_000)
        if "truncated" in reply.partition("<page ")[0]:
            raise CallFailed("The snapshot is not whole.")
        return reply

    async def first_part(self) -> str:
        return await self._call("snapshot")

    async def find(self, query: str) -> str:
        return await self._call("find", query=query)

    async def sign_in(self, url: str) -> str:
        seen = await self._call("open_url", url=url, new_tab=False, observe="interactive")
        fields = [{"selector": ref, "value": value} for ref, value in self.form(seen)]
        wait = {} if self.waits else {"wait_for": "text=Welcome"}
        return await self._call("fill_form", fields=fields, submit=True, observe="page", **wait)


class Playwright(Contender):
    """Its waits are set by its command line."""

    REF = r'- {role} "{name}".*\[ref=(\w+)\]'

    async def open(self, url: str) -> None:
        await self.client.call("browser_tabs", action="new", url=url)

    async def load(self, url: str) -> None:
        await self.client.call("browser_navigate", url=url)

    async def evaluate(self, expression: str) -> Any:
        answer = await self.client.call("browser_evaluate", function=f"() => {expression}")
        return _json_after("### Result\n", answer)

    async def click(self, ref: str) -> object:
        return await self.client.call("browser_click", target=ref)

    async def fill(self, ref: str, value: str) -> object:
        return await self.client.call("browser_type", target=ref, text=value)

    async def screenshot(self) -> Answer:
        return await self.client.call("browser_take_screenshot", scale="device")

    async def snapshot(self) -> str:
        return (await self.client.call("browser_snapshot")).text

    async def sign_in(self, url: str) -> str:
        await self.load(url)
        (email, address), (password, secret) = self.form(await self.snapshot())
        await self.fill(email, address)
        await self.client.call("browser_type", target=password, text=secret, submit=True)
        for _ in range(_MOST_LOOKS):
            if GREETING in (seen := await self.snapshot()):
                break
        return seen


class ChromeDevtools(Contender):
    """Only `evaluate_script` can be told not to wait."""

    REF = r'uid=(\w+) {role} "{name} ?"'

    async def _call(self, tool: str, **arguments: object) -> Answer:
        return await self.client.call(tool, pageId=self.page_id, **arguments)

    async def open(self, url: str) -> None:
        listing = (await self.client.call("new_page", url=url)).text
        self.page_id = int(re.findall(r"^(\d+): .*\[selected\]", listing, re.MULTILINE)[0])

    async def load(self, url: str) -> None:
        await self._call("navigate_page", type="url", url=url, timeout=30_000)

    async def evaluate(self, expression: str) -> Any:
        code = f"() => {expression}"
        answer = await self._call("evaluate_script", function=code, waitForStableDom=self.waits)
        return _json_after("```json\n", answer)

    async def click(self, ref: str) -> object:
        return await self._call("click", uid=ref)

    async def click_and_look(self, ref: str) -> str:
        return (await self._call("click", uid=ref, includeSnapshot=True)).text

    async def fill(self, ref: str, value: str) -> object:
        return await self._call("fill", uid=ref, value=value)

    async def screenshot(self) -> Answer:
        return await self._call("take_screenshot")

    async def snapshot(self) -> str:
        return (await self._call("take_snapshot")).text

    async def sign_in(self, url: str) -> str:
        await self.load(url)
        seen = await self.snapshot()
        fields = [{"uid": ref, "value": value} for ref, value in self.form(seen)]
        await self._call("fill_form", elements=fields)
        button = self.ref(seen, "button", "Sign in")
        return (await self._call("click", uid=button, includeSnapshot=True)).text


def _json_after(mark: str, answer: Answer) -> Any:
    if mark not in answer.text:
        raise CallFailed(answer.text)
    return json.JSONDecoder().raw_decode(answer.text.partition(mark)[2])[0]
