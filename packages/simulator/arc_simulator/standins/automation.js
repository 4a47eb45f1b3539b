/* global lib */
// Application objects and lazy specifiers. Building a specifier sends nothing.

/** Send one request to the simulator, and throw its failure as JXA would. */
lib.ask = (request) => {
  const reply = JSON.parse(lib.host.ask(JSON.stringify(request)));
  if ("error" in reply) throw Object.assign(new Error(reply.error), { errorNumber: reply.number });
  return reply.value;
};

/** Refuse a form that nobody is known to have used on a Mac. */
lib.refuse = (form) => lib.ask({ op: "refuse", form });

/** What each specifier stands for: a `path`, or a `draft` that has not been pushed yet. */
const meanings = new WeakMap();

function encode(value) {
  const meaning = meanings.get(value);
  if (meaning) return meaning.draft ?? { $specifier: meaning.path };
  if (Array.isArray(value)) return value.map(encode);
  if (value === null || typeof value !== "object") return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, encode(item)]));
}

function decode(app, value) {
  if (Array.isArray(value)) return value.map((item) => decode(app, item));
  return value?.$specifier ? specifier(app, { path: value.$specifier }) : value;
}

function send(app, verb, path, args) {
  return lib.ask({ op: "event", ...app, verb, path, args: encode(args) });
}

function call(app, path, args) {
  const name = path.at(-1);
  const owner = path.slice(0, -1);
  if (name === "byId") return specifier(app, { path: [...owner, { id: args[0] }] });
  if (name === "byName") return specifier(app, { path: [...owner, { name: args[0] }] });
  if (name === "whose") return specifier(app, { path: [...owner, { whose: encode(args[0]) }] });
  if (path.length === 1 && name === "running") return lib.ask({ op: "running", app: app.app });
  if (path.length === 1 && /^[A-Z]/.test(name)) {
    return specifier(app, { draft: { $new: name, properties: encode(args[0] ?? {}) } });
  }
  if (path.length === 0) lib.refuse("calling an Application object");
  const result = send(app, "call", path, args);
  if (name !== "push") return decode(app, result);
  Object.assign(meanings.get(args[0]), { draft: undefined, path: result.$specifier });
  return undefined;
}

function member(app, meaning, key) {
  if (key === Symbol.toPrimitive) return () => "[object ObjectSpecifier]";
  if (key === "toJSON") return undefined;
  if (typeof key === "symbol") lib.refuse(`${String(key)} of a specifier`);
  if (meaning.draft?.$new === "Window" && key === "make") {
    return () => {
      send(app, "call", ["make"], [{ new: "window" }]);
      lib.host.exit(139);
    };
  }
  if (meaning.draft) lib.refuse(`${key} of a ${meaning.draft.$new} that has not been pushed`);
  if (key === "length") return send(app, "count", meaning.path, []);
  return specifier(app, { path: [...meaning.path, /^\d+$/.test(key) ? Number(key) : key] });
}

function specifier(app, meaning) {
  const proxy = new Proxy(() => {}, {
    get: (_target, key) => member(app, meaning, key),
    apply: (_target, _this, args) => call(app, meaning.path, args),
    set(_target, key, value) {
      send(app, "set", [...meaning.path, key], [value]);
      return true;
    },
  });
  meanings.set(proxy, meaning);
  return proxy;
}

globalThis.Application = function Application(name) {
  const app = String(name);
  return specifier({ app, launch: lib.ask({ op: "application", app }) }, { path: [] });
};
globalThis.Application.currentApplication = () => lib.refuse("Application.currentApplication()");
