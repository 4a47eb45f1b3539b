/* global lib */
// Runs the script, and reports its value or its error as osascript does.

// QuickJS has these, and JavaScriptCore outside a web page does not.
for (const name of ["atob", "btoa", "performance", "queueMicrotask", "DOMException"]) {
  delete globalThis[name];
}

const print = (descriptor, text) => lib.host.write(descriptor, `${text}\n`.toWellFormed());

globalThis.delay = (seconds) => void lib.host.sleep(Number(seconds));
globalThis.console = { log: (...values) => print(2, values.join(" ")) };

function display(value) {
  if (Array.isArray(value)) return value.map(display).join(", ");
  if (value === null || typeof value !== "object") return String(value);
  return Object.entries(value)
    .map(([key, item]) => `${key}:${display(item)}`)
    .join(", ");
}

/** Gives the exit status. Promise jobs are never run. */
lib.start = (greeting, source, ...argv) => {
  const quirks = JSON.parse(greeting).value;
  try {
    // A declaration leaves the script's own last value standing, and finds a strict `run` too.
    const findRun = "\n;var $run = (globalThis.$entry = typeof run === 'function' && run);";
    let value = (0, eval)(source + findRun);
    if (globalThis.$entry) value = globalThis.$entry(argv);
    if (value !== undefined) print(1, display(value));
    return 0;
  } catch (error) {
    const prefix = quirks.includes("single-error-prefix") ? "" : "Error: ";
    print(2, `execution error: ${prefix}${error} (${error?.errorNumber ?? -2700})`);
    return 1;
  }
};
