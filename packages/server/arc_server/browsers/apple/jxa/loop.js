// Reads requests from stdin and answers them: one line of ASCII JSON each way.
//
// Each file of this folder is the body of a function that receives `lib`. This one runs first.

const NOT_RUNNING = -600;
const NOT_INSTALLED = -2700;

/** @type {Object<string, (args: any, appName: string) => any>} */
lib.ops = {};
/** Operations that take the place of those, for another browser. */
lib.dialects = {};

/** @param {number} errorNumber @param {string} reason */
const refusal = (errorNumber, reason) => ({ errorNumber, reason, message: reason });

/**
 * The application, running or not. Built afresh, as an old object may not survive a restart.
 * @param {string} name
 */
lib.installed = (name) => {
  try {
    const app = Application(name);
    return { app, running: app.running() };
  } catch (error) {
    if (Number(error.errorNumber) !== NOT_INSTALLED) throw error;
    throw refusal(NOT_INSTALLED, "not_installed");
  }
};

/**
 * The running application. Any event would relaunch one that has quit; `running()` sends none.
 * @param {string} name
 */
lib.running = (name) => {
  const { app, running } = lib.installed(name);
  if (!running) throw refusal(NOT_RUNNING, "not_running");
  return app;
};

/** @param {unknown} value @returns {string} */
const asciiJson = (value) =>
  JSON.stringify(value).replace(
    /[\u007f-\uffff]/g,
    (unit) => "\\u" + unit.charCodeAt(0).toString(16).padStart(4, "0"),
  );

/** @param {string} line @returns {string} */
function answer(line) {
  const { id, op, app, args, dialect } = JSON.parse(line);
  try {
    const operation = lib.dialects[dialect]?.[op] ?? lib.ops[op];
    return asciiJson({ id, value: operation(args, app) });
  } catch (error) {
    const number = Number(error.errorNumber) || 0;
    return asciiJson({ id, error: { number, text: String(error.message), reason: error.reason } });
  }
}

/** @returns {?string} the next line, or null at the end. One request is in flight at a time. */
function readLine() {
  const input = $.NSFileHandle.fileHandleWithStandardInput;
  const pieces = [];
  for (;;) {
    const data = input.availableData;
    // The length is a string: "0" is truthy, and an orphan that missed it would spin for ever.
    if (Number(data.length) === 0) return null;
    const piece = $.NSString.alloc.initWithDataEncoding(data, $.NSUTF8StringEncoding).js;
    pieces.push(piece);
    if (piece.endsWith("\n")) return pieces.join("");
  }
}

/** @param {string} line */
function writeLine(line) {
  const output = $.NSFileHandle.fileHandleWithStandardOutput;
  output.writeData($(line + "\n").dataUsingEncoding($.NSUTF8StringEncoding));
}

lib.serve = () => {
  ObjC.import("Foundation");
  writeLine("ready");
  for (let line = readLine(); line !== null; line = readLine()) writeLine(answer(line));
};

/** @returns {string} the one reply, which osascript prints when it exits */
lib.answerOnce = () => {
  ObjC.import("Foundation");
  return answer(readLine());
};
