import asyncio
import json

import psutil

from arc_simulator.live import Simulator
from tests.support.agent import SERVER, eventually, start_agent


async def test_a_worker_that_never_gets_ready_gives_way_to_one_process_per_call(simulator, site):
    simulator.quirks.add("worker-never-ready")
    async with start_agent(simulator.environ, site) as agent:
        tab = await agent.open("<title>Still works</title>")
        spawns = simulator.stats.spawns

        assert await tab.evaluate("document.title") == "Still works"
        assert simulator.stats.spawns > spawns


async def test_the_application_can_be_named_by_its_bundle_id():
    async with Simulator(app_name="Arc Beta", bundle_id="example.beta") as renamed:
        environ = renamed.environ | {"ARC_MCP_APP": "example.beta"}
        async with start_agent(environ) as agent:
            assert (await agent.call("arc_status"))["arc"]["running"]


async def test_when_stdin_closes_the_server_and_a_stuck_worker_exit(simulator):
    simulator.quirks.add("consent-dialog")
    pipe = asyncio.subprocess.PIPE
    server = await asyncio.create_subprocess_exec(
        SERVER, env=simulator.environ, stdin=pipe, stdout=pipe
    )
    hello = {
        "protocolVersion": "2025-06-18",
        "capabilities": {},
        "clientInfo": {"name": "test", "version": "1"},
    }
    for message in (
        {"id": 1, "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/call", "params": {"name": "list_tabs"}},
    ):
        server.stdin.write(json.dumps({"jsonrpc": "2.0"} | message).encode() + b"\n")

    async def started():
        return simulator.stats.spawns and psutil.Process(server.pid).children()

    workers = await eventually(started)
    server.stdin.close()
    await asyncio.wait_for(server.communicate(), 30)

    assert server.returncode == 0
    assert not [worker for worker in workers if worker.is_running()]
