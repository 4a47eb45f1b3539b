// Asks the browser to quit, as Cmd-Q does, so that it saves its tabs. Only the healer uses this.

lib.ops.quit = (_, appName) => {
  lib.running(appName).quit();
};
