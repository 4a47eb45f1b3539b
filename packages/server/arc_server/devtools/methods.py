"""All of the DevTools protocol that the server uses. The extension relays this and no more."""

from arc_server.devtools.world import GLOBAL, declaration

COMMANDS = (
    "Page.createIsolatedWorld",
    "Page.enable",
    "Page.navigate",
    "Page.reload",
    "Page.resetNavigationHistory",
    "Page.setWebLifecycleState",
    "Page.stopLoading",
    "Runtime.callFunctionOn",
    "Runtime.evaluate",
    "Runtime.terminateExecution",
    "Target.setAutoAttach",
)
"""Sent to a tab, or to one of its frames."""

EVENTS = (
    "Inspector.targetCrashed",
    "Inspector.targetReloadedAfterCrash",
    "Page.domContentEventFired",
    "Page.frameNavigated",
    "Page.frameStartedLoading",
    "Page.frameStartedNavigating",
    "Page.frameStoppedLoading",
    "Page.javascriptDialogClosed",
    "Page.javascriptDialogOpening",
    "Target.attachedToTarget",
    "Target.detachedFromTarget",
)

BROWSER_COMMANDS = (
    "Browser.getVersion",
    "Browser.getWindowForTarget",
    "Target.activateTarget",
    "Target.attachToTarget",
    "Target.closeTarget",
    "Target.createTarget",
    "Target.detachFromTarget",
    "Target.getTargetInfo",
    "Target.getTargets",
)
"""Sent to the browser itself, over a port or a pipe. Never relayed."""


def fixed_sources() -> list[str]:
    """Every `expression` and `functionDeclaration` that the extension runs with scripts off."""
    return [GLOBAL, declaration(install=True), declaration(install=False)]
