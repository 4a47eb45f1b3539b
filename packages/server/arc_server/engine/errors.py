"""Why there is no DevTools session for a tab."""

from arc_core.errors import ToolError


class DevToolsUnavailable(ToolError):
    code = "devtools_unavailable"


class EngineOff(DevToolsUnavailable):
    code = "devtools_off"
    remedy = "Only the user can change that variable. Every other tool works without DevTools."

    def __init__(self, cause: str) -> None:
        super().__init__(cause, enabled=False, port=None)


class PortSilent(DevToolsUnavailable):
    remedy = "Ask the user to follow `setup`. Every other tool works without DevTools."

    def __init__(self, cause: str, port: int, setup: str) -> None:
        super().__init__(cause, enabled=True, port=port, setup=setup)
        self.setup = setup


class TabNotOnPort(DevToolsUnavailable):
    code = "tab_not_on_port"
    remedy = (
        "Nothing was driven. If the page was navigating, try again. Otherwise another browser "
        "has the port: ask the user to close it, or to set ARC_MCP_CDP_PORT."
    )

    def __init__(self, port: int) -> None:
        super().__init__(f"No page on DevTools port {port} carries the mark put into this tab.")


class TargetFrozen(DevToolsUnavailable):
    code = "target_frozen"
    remedy = "Nothing was driven. reload_tab may revive it."

    def __init__(self) -> None:
        super().__init__("The page at this tab's address does not answer over DevTools.")
