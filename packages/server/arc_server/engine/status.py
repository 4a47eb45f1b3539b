"""What `cdp_status` and `--check-cdp` report."""

from arc_core.errors import ToolError
from arc_server.devtools.discovery import HOST
from arc_server.engine.engine import Engine
from arc_server.results import Result

_OPEN_PORT = (
    "A DevTools port asks for no password: while it is open, any program on this machine can "
    "drive the browser and every account that it is signed in to."
)
_OWN_SESSIONS = "Of the Chromium back ends, only `devtools` needs a port."
_CAPTURE = "A tab's console and network are captured from the first DevTools tool that touches it."


class Configuration(Result):
    enabled: bool
    host: str
    port: int | None
    port_source: str
    node_web_socket: bool
    """Always true. Prompts written for the Node server look for it."""
    warning: str
    reachable: bool


class EngineStatus(Configuration):
    browser: str
    protocol_version: str
    target_count: int
    attached_tabs: int
    note: str


async def engine_status(engine: Engine) -> EngineStatus:
    """Raises the reason why there is no DevTools, with the configuration among its details."""
    settings = engine.settings
    has_port = engine.uses_port or settings.cdp_port or settings.turned_off
    configured = Configuration(
        enabled=engine.enabled,
        host=HOST,
        port=settings.port if has_port else None,
        port_source=settings.port_source if has_port else "ARC_MCP_BROWSER",
        node_web_socket=True,
        warning=_OPEN_PORT if has_port else f"{_OWN_SESSIONS} {_OPEN_PORT}",
        reachable=False,
    )
    try:
        reached = await engine.reach()
    except ToolError as error:
        error.details.update(configured.model_dump())
        raise
    return EngineStatus(
        **dict(configured) | vars(reached) | {"reachable": True},
        attached_tabs=engine.attached_tabs,
        note=_CAPTURE,
    )
