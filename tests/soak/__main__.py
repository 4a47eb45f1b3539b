"""Many mixed calls on each back end, first undisturbed and then with faults."""

import argparse
import asyncio
import itertools
import logging
import random
import sys
import tempfile
import time
import traceback
from collections import Counter
from contextlib import asynccontextmanager
from pathlib import Path

import psutil

from tests.soak.faults import Faults
from tests.soak.run import TABS, Run
from tests.soak.shop import Shop
from tests.support.agent import SERVER, start_agent
from tests.support.heap import CODE, data_in
from tests.support.rigs import RIGS, InFirefox, page_processes, still_running
from tests.support.secrets import PASSWORD, secrets_file
from tests.support.site import serve_site

WARM_UP_CALLS = 1000
MOST_GROWTH = 1.1
PAGES_WEIGHED = 4
UNJUDGED = ("their compiled code", "their processes")
"""A tab has had only 50 calls by the first weighing. V8 goes on compiling for some 500, and the
browser's undo history fills over 1,000 edits, as it does with no server."""
MOST_FINDS_SHOWN = 15

log = logging.getLogger("soak")


@asynccontextmanager
async def started(backend, seed):
    with tempfile.TemporaryDirectory(prefix="soak-") as folder:
        audit, output = Path(folder, "audit.jsonl"), Path(folder, "output")
        files = {
            "ARC_MCP_AUDIT_LOG": str(audit),
            "ARC_MCP_OUTPUT_DIR": str(output),
            "ARC_MCP_SECRETS_FILE": str(secrets_file(Path(folder))),
        }
        async with (
            serve_site() as site,
            RIGS[backend]() as rig,
            start_agent(rig.environ | files, site) as agent,
        ):
            (server,) = (each for each in psutil.Process().children() if SERVER in each.cmdline())
            run = Run(agent, Shop(site), random.Random(seed), Path(folder))
            run.slots = [await run.open() for _ in range(TABS)]
            log.info("%s: %d tabs are open", backend, TABS)
            yield run, rig, server, output
            processes = psutil.Process().children(recursive=True)
        run.finds += (f"{each} was left running" for each in await still_running(processes))
        if any(typed in audit.read_text() for typed in (PASSWORD[:5], "note ")):
            run.finds.append("the audit log holds a typed value")


async def memory(run, rig, server):
    if isinstance(rig, InFirefox):
        return Counter(), {"server": server.memory_info().rss}
    heaps = [await rig.heap(run.shop.url(slot.name)) for slot in run.slots[:PAGES_WEIGHED]]
    heap = sum(heaps, Counter())
    await rig.collect_garbage()
    return heap, {
        "server": server.memory_info().rss,
        "worker": await rig.worker_bytes(server),
        "pages' heaps": data_in(heap),
        "their compiled code": heap[CODE],
        "their processes": sum(each.memory_full_info().uss for each in page_processes()),
    }


async def steady(run, rig, server, options, deadline):
    await run.until(min(WARM_UP_CALLS, options.calls), deadline)
    first_heap, before = await memory(run, rig, server)
    await run.until(options.calls, deadline)
    last_heap, after = await memory(run, rig, server)
    log.info("what grew in the pages, in bytes: %s", (last_heap - first_heap).most_common(12))
    measured = [part for part in before if before[part] is not None]
    for part in measured:
        assert before[part] and after[part], f"the {part} could not be weighed"
        if part not in UNJUDGED and after[part] > before[part] * MOST_GROWTH:
            run.finds.append(f"the memory of the {part} grew by over a tenth")
    return ", ".join(f"{p} {before[p] / 1e6:.2f} -> {after[p] / 1e6:.2f} MB" for p in measured)


async def with_faults(run, rig, server, options, deadline):
    faults, struck = Faults(run, rig, server), Counter()
    calling = asyncio.create_task(run.until(options.calls, deadline))
    try:
        for name in itertools.cycle(filter(faults.possible, options.faults)):
            due = run.made + options.every
            while run.made < due and not calling.done():
                await asyncio.sleep(0.01)
            if calling.done():
                break
            await faults.strike(name)
            log.info("%s at call %d; %d finds", name, run.made, len(run.finds))
            struck[name] += 1
        await calling
    finally:
        calling.cancel()
    return (
        f"faults {dict(struck)}, failed during one {dict(run.excused)}, "
        f"the browser revived {rig.revivals} times"
    )


async def soak(backend, mode, options):
    """Whether the run was clean."""
    began = time.monotonic()
    async with started(backend, options.seed) as (run, rig, server, output):
        try:
            figures = await mode(run, rig, server, options, began + options.minutes * 60)
        except AssertionError as error:
            figures = "stopped"
            run.finds.append("".join(traceback.format_exception(error, limit=-1)))
        actions = await run.count_actions()
        files = await run.count_files(output)
    if run.made < options.calls:
        run.finds.append(f"only {run.made} of {options.calls} calls were made")
    print(
        f"{backend}, {mode.__name__}: {run.made} calls and {actions} actions in "
        f"{time.monotonic() - began:.0f} s, the slowest {run.slowest:.1f} s; {figures}; "
        f"{files}; {len(run.finds)} finds",
        *run.finds[:MOST_FINDS_SHOWN],
        sep="\n  ",
        flush=True,
    )
    return not run.finds


def main():
    modes = {mode.__name__: mode for mode in (steady, with_faults)}
    parser = argparse.ArgumentParser(prog="nox -s soak --", description=__doc__)
    parser.add_argument("--backends", nargs="+", choices=RIGS, default=list(RIGS))
    parser.add_argument("--modes", nargs="+", choices=modes, default=list(modes))
    parser.add_argument("--faults", nargs="+", choices=Faults.NAMES, default=Faults.NAMES)
    parser.add_argument("--calls", type=int, default=10_000, help="in each run")
    parser.add_argument("--every", type=int, default=400, help="calls between two faults")
    parser.add_argument("--minutes", type=float, default=15, help="the most for each run")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--verbose", action="store_true", help="tell of each fault, and what grew")
    options = parser.parse_args()
    logging.basicConfig(format="%(asctime)s %(message)s")
    log.setLevel(logging.INFO if options.verbose else logging.WARNING)
    runs = itertools.product(options.backends, options.modes)
    clean = [asyncio.run(soak(backend, modes[mode], options)) for backend, mode in runs]
    return 0 if all(clean) else 1


if __name__ == "__main__":
    sys.exit(main())
