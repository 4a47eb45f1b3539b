"""What the DevTools tools need of a browser that is driven by Apple Events."""

from contextlib import aclosing

from arc_server.check import Check, Verdict
from arc_server.devtools.discovery import HOST
from arc_server.engine.errors import PortSilent
from arc_server.engine.port import DebugPort
from arc_server.engine.settings import EngineSettings
from arc_server.scripted_app import Launch

_PORT = "DevTools port (for screenshots and trusted input)"


async def port_check(launch: Launch) -> Check:
    settings = EngineSettings.load()
    if settings.turned_off:
        return Check(_PORT, Verdict.MET, "turned off by ARC_MCP_CDP")
    if settings.port is None:
        found = "ARC_MCP_CDP_PORT is not a port number."
        return Check(_PORT, Verdict.LIMITED, found, "Correct or unset that variable.")
    async with aclosing(DebugPort(settings.port, launch)) as port:
        try:
            await port.browser(quietly=True)
        except PortSilent as error:
            return Check(_PORT, Verdict.LIMITED, error.cause, error.setup)
    return Check(_PORT, Verdict.MET, f"{HOST}:{settings.port} answers")
