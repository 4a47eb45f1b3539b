"""Making, loading and scripting tabs, all in the check's own window."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from arc_simulator.check import windows
from arc_simulator.check.assumption import assumes
from arc_simulator.check.bench import TITLE, Bench, Failed, NoAnswer, require

_NEW_TAB_PAGE = "arc://newtab"
_HEARS_A_DOWNLOAD = """(() => {
  let name;
  navigation.addEventListener('navigate', (event) => {
    name = event.downloadRequest;
    event.preventDefault();
  }, { once: true });
  Object.assign(document.createElement('a'), { href: '/', download: 'heard' }).click();
  return name;
})()"""
_ASKS_FOR_FRAMES = """(() => {
  const first = requestAnimationFrame(() => {});
  const script = document.createElement('script');
  script.text = 'requestAnimationFrame(() => {})';
  document.head.append(script);
  return requestAnimationFrame(() => {}) - first;
})()"""
_LONG_SCRIPT = f"/*{' ' * 100_000}*/ 'x'.repeat(1e6)"


async def _held_tab(bench: Bench) -> dict[str, Any]:
    return await bench.push(bench.address(held=True))


async def _in_shown_tab(bench: Bench, *sources: str) -> list[Any]:
    tab = await bench.once(Bench.tab)
    return [await execute(bench, tab.id, source) for source in sources]


async def execute(bench: Bench, tab: str, source: str, seconds: float | None = None) -> Any:
    return await bench.ask("execute", seconds, tab=tab, source=source)


@asynccontextmanager
async def _never_answering(bench: Bench, tab: str) -> AsyncIterator[None]:
    """Sends a script, and fails if an answer has come by a little after the block."""
    call = asyncio.create_task(execute(bench, tab, "1"))
    try:
        # A process that started later has had its answer, so the script has arrived by now.
        for _ in range(2):
            await bench.ask("loading", tab=tab)
        yield
        await asyncio.wait([call], timeout=bench.patience.glance)
        if call.done() and not isinstance(call.exception(), NoAnswer):
            raise Failed(f"it answered {call.result()!r}")
    finally:
        call.cancel()
        await asyncio.gather(call, return_exceptions=True)


@assumes(windows.new_window)
async def new_tab(bench: Bench) -> None:
    """tabs.push makes a tab and selects it"""
    await bench.once(_held_tab)


@assumes(new_tab)
async def new_tab_promptly(bench: Bench) -> None:
    """The next event lists it"""
    require((await bench.once(_held_tab))["atOnce"], "it was listed later")


@assumes(new_tab)
async def pushed_tab_id(bench: Bench) -> None:
    """The pushed object gives its id"""
    pushed = await bench.once(_held_tab)
    require(pushed["pushed"] == pushed["id"], f"it gives {pushed['pushed']}")


@assumes(new_tab)
async def new_tab_url(bench: Bench) -> None:
    """Until its page arrives, its url is empty or the one asked for"""
    url = (await bench.once(_held_tab))["url"]
    require(not url or url.startswith(bench.site), f"it is {url}")


@assumes(new_tab)
async def page_loads(bench: Bench) -> None:
    """loading ends, and url and title are then the page's"""
    tab = await bench.tab()

    async def titled() -> bool:
        return bool(await bench.ask("title", tab=tab.id) == TITLE)

    require(await bench.soon(titled), "it has another title")


@assumes(page_loads)
async def loading_at_once(bench: Bench) -> None:
    """loading reads true as soon as url is set"""
    tab = await bench.tab()
    require(await bench.ask("navigate", tab=tab.id, url=bench.address(held=True)), "it read false")


@assumes(page_loads)
async def tab_commands(bench: Bench) -> None:
    """select, reload, stop and close do what they say"""
    tab, other = await bench.tab(), await bench.tab()
    held = bench.address(held=True)

    async def selected() -> bool:
        return bool(await bench.ask("activeTab") == tab.id)

    async def reloaded() -> bool:
        return bench.requests[tab.url] > 1

    async def asked() -> bool:
        return bench.requests[held] > 0

    async def stopped() -> bool:
        return not await bench.ask("loading", tab=tab.id)

    for name, done in (("select", selected), ("reload", reloaded), ("stop", stopped)):
        if name == "stop":
            await bench.ask("navigate", tab=tab.id, url=held)
            require(await bench.soon(asked), "setting url did nothing")
        await bench.ask("command", name=name, tab=tab.id)
        require(await bench.soon(done), f"{name} did nothing")
    require(await bench.ask("close", tab=other.id), "close did nothing")


@assumes(page_loads)
async def javascript(bench: Bench) -> None:
    """execute runs a script, and gives the JSON of its value"""
    (text,) = await _in_shown_tab(bench, "['a', 1 + 1]")
    remedy = "is Allow JavaScript from Apple Events on?"
    require("".join((text or "").split()) == '["a",2]', f"it gave {text!r}: {remedy}")


@assumes(javascript)
async def empty_result(bench: Bench) -> None:
    """A script that throws gives the empty string"""
    (text,) = await _in_shown_tab(bench, "throw 1")
    require(text == "", f"it gave {text!r}")


@assumes(javascript)
async def promise_jobs(bench: Bench) -> None:
    """Promise jobs run before the value is read"""
    source = "(() => { const a = [0]; Promise.resolve().then(() => (a[0] = 1)); return a; })()"
    require(await _in_shown_tab(bench, source) == ["[1]"], "it was read first")


@assumes(javascript)
async def globals_last(bench: Bench) -> None:
    """A global lasts from one script to the next"""
    name = "globalThis[Symbol.for('check')]"
    said = await _in_shown_tab(bench, f"{name} = 7", name)
    require(said[1] == "7", f"it read {said[1]!r}")


@assumes(javascript)
async def long_texts(bench: Bench) -> None:
    """A script of 100 kB and a result of 1 MB pass whole"""
    (text,) = await _in_shown_tab(bench, _LONG_SCRIPT)
    require(text == f'"{"x" * 10**6}"', f"{len(text or '')} characters came back")


@assumes(javascript)
async def download_request(bench: Bench) -> None:
    """A script hears the name of a file that a link asks to save"""
    (name,) = await _in_shown_tab(bench, _HEARS_A_DOWNLOAD)
    require(name == '"heard"', f"it heard {name!r}")


@assumes(javascript)
async def frame_requests(bench: Bench) -> None:
    """A script's requests for an animation frame are numbered with the page's"""
    (gap,) = await _in_shown_tab(bench, _ASKS_FOR_FRAMES)
    require(gap == "2", f"with one of the page's between them, two differ by {gap!r}")


@assumes(javascript)
async def background_execute(bench: Bench) -> None:
    """execute answers in a tab that is not selected"""
    tab = await bench.tab()
    await bench.push(bench.address(held=True))
    require(await execute(bench, tab.id, "1", bench.patience.seconds) == "1", "it gave nothing")


@assumes(javascript)
async def lost_while_loading(bench: Bench) -> None:
    """An execute that is sent during a load never answers"""
    url = bench.address(held=True)
    tab = (await bench.push(url))["id"]
    async with _never_answering(bench, tab):
        await asyncio.sleep(bench.patience.glance)
        bench.release()
        await bench.arrival(tab, url)


@assumes(javascript)
async def no_page_hangs(bench: Bench) -> None:
    """execute hangs on a tab with no web page"""
    async with _never_answering(bench, (await bench.push(_NEW_TAB_PAGE))["id"]):
        pass


@assumes(javascript)
async def popups(bench: Bench) -> None:
    """A script's click on a link with target=_blank opens a tab"""
    tab, known = await bench.tab(), set(await bench.ask("tabIds"))
    link = f"{{href: '{bench.address()}', target: '_blank'}}"
    await execute(bench, tab.id, f"Object.assign(document.createElement('a'), {link}).click()")

    async def opened() -> set[str]:
        return set(await bench.ask("tabIds")) - known

    require(await bench.soon(opened), "none opened")
