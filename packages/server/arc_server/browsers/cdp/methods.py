"""All of the DevTools protocol that the server uses. The extension relays this and no more."""

from arc_server.browsers.cdp.listeners import LEARN, PLACES
from arc_server.browsers.cdp.world import FRAME_OWNER, GLOBAL, KEEP_CHOSEN, declaration
from arc_server.browsers.page_script import POPUPS_AS_TABS, START_SCRIPTS

COMMANDS = (
    "DOM.describeNode",
    "DOM.disable",
    "DOM.getDocument",
    "DOM.getSearchResults",
    "DOM.performSearch",
    "DOM.removeAttribute",
    "DOM.resolveNode",
    "DOM.setFileInputFiles",
    "DOMDebugger.getEventListeners",
    "Emulation.clearDeviceMetricsOverride",
    "Emulation.setDeviceMetricsOverride",
    "Emulation.setEmulatedMedia",
    "Emulation.setFocusEmulationEnabled",
    "Emulation.setTouchEmulationEnabled",
    "Input.dispatchDragEvent",
    "Input.dispatchKeyEvent",
    "Input.dispatchMouseEvent",
    "Input.insertText",
    "Input.setInterceptDrags",
    "Log.enable",
    "Network.disable",
    "Network.enable",
    "Network.getResponseBody",
    "Page.addScriptToEvaluateOnNewDocument",
    "Page.captureScreenshot",
    "Page.createIsolatedWorld",
    "Page.enable",
    "Page.getFrameTree",
    "Page.getLayoutMetrics",
    "Page.handleJavaScriptDialog",
    "Page.navigate",
    "Page.printToPDF",
    "Page.reload",
    "Page.resetNavigationHistory",
    "Page.setInterceptFileChooserDialog",
    "Page.setWebLifecycleState",
    "Page.startScreencast",
    "Page.stopLoading",
    "Page.stopScreencast",
    "Runtime.callFunctionOn",
    "Runtime.enable",
    "Runtime.evaluate",
    "Runtime.releaseObject",
    "Runtime.releaseObjectGroup",
    "Runtime.terminateExecution",
    "Target.setAutoAttach",
)
"""Sent to a tab, or to one of its frames."""

EVENTS = (
    "Input.dragIntercepted",
    "Inspector.targetCrashed",
    "Inspector.targetReloadedAfterCrash",
    "Log.entryAdded",
    "Network.loadingFailed",
    "Network.loadingFinished",
    "Network.requestServedFromCache",
    "Network.requestWillBeSent",
    "Network.requestWillBeSentExtraInfo",
    "Network.responseReceived",
    "Network.responseReceivedExtraInfo",
    "Page.domContentEventFired",
    "Page.fileChooserOpened",
    "Page.frameAttached",
    "Page.frameDetached",
    "Page.frameNavigated",
    "Page.frameStartedLoading",
    "Page.frameStartedNavigating",
    "Page.frameStoppedLoading",
    "Page.javascriptDialogClosed",
    "Page.javascriptDialogOpening",
    "Page.windowOpen",
    "Runtime.consoleAPICalled",
    "Runtime.exceptionThrown",
    "Runtime.executionContextCreated",
    "Runtime.executionContextDestroyed",
    "Runtime.executionContextsCleared",
    "Target.attachedToTarget",
    "Target.detachedFromTarget",
)

BROWSER_COMMANDS = (
    "Browser.getVersion",
    "Browser.getWindowForTarget",
    "Browser.setDownloadBehavior",
    "Browser.setWindowBounds",
    "Target.activateTarget",
    "Target.attachToTarget",
    "Target.closeTarget",
    "Target.createBrowserContext",
    "Target.createTarget",
    "Target.detachFromTarget",
    "Target.disposeBrowserContext",
    "Target.getTargetInfo",
    "Target.getTargets",
    "Target.setDiscoverTargets",
)
"""Sent to the browser itself, over a port or a pipe. Never relayed."""

BROWSER_EVENTS = (
    "Browser.downloadProgress",
    "Browser.downloadWillBegin",
    "Page.downloadProgress",
    "Page.downloadWillBegin",
    "Target.targetCreated",
    "Target.targetDestroyed",
)
"""Heard only over a port or a pipe."""


def fixed_sources() -> list[str]:
    """Every piece of source that the extension runs with scripts off."""
    calls = [declaration(install=True), declaration(install=False)]
    starts = [script.source for script in (*START_SCRIPTS, POPUPS_AS_TABS)]
    return [GLOBAL, FRAME_OWNER, KEEP_CHOSEN, LEARN, PLACES, *calls, *starts]
