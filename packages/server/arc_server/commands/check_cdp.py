"""`--check-cdp`: whether the DevTools tools would work. It changes nothing."""

import asyncio

from arc_core.errors import ToolError
from arc_server.app import application
from arc_server.engine.engine import Engine
from arc_server.engine.errors import PortSilent
from arc_server.engine.status import EngineStatus, engine_status


def main(argv: list[str]) -> int:
    try:
        status = asyncio.run(_status())
    except PortSilent as error:
        print(f"{error.cause}\n\n{error.setup}")
        return 1
    except ToolError as error:
        print(error)
        return 1
    address = f"on {status.host}:{status.port}" if status.port else "through the back end"
    print(f"DevTools answers {address}.")
    print(f"Browser: {status.browser}\nPages: {status.target_count}")
    print(f"Warning: {status.warning}")
    return 0


async def _status() -> EngineStatus:
    async with application() as pipeline:
        engine = pipeline.services[Engine]
        assert isinstance(engine, Engine)
        return await engine_status(engine)
