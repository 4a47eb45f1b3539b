// Runs at the start of each document in the agent's tabs, and remembers its password fields.
// page_js comes later, on Arc into another isolated world, so it asks by an event on the field.
(() => {
  const MOST_TRACES = 60;
  const OPTIONS = { subtree: true, childList: true, attributeFilter: ["type"] };
  const passwords = new WeakSet();
  const trees = new WeakSet();
  /** The names, ids and values of those that have left: "show" may put a plain field there. */
  const traces = new Set();

  // A form's fields shadow its own properties.
  const get = (node, name) => Reflect.get(Object.getPrototypeOf(node), name, node);
  const within = (node, css) => [node, ...get(node, "querySelectorAll").call(node, css)];
  const isElement = (node) => get(node, "nodeType") === 1;
  const tracesOf = (field) =>
    ["name", "id", "value"].filter((key) => field[key]).map((key) => `${key}=${field[key]}`);

  function observe(tree) {
    if (!tree || trees.has(tree)) return;
    trees.add(tree);
    observer.observe(tree, { ...OPTIONS, attributeOldValue: true });
    observeBelow(tree);
  }

  function observeBelow(node) {
    for (const element of within(node, "*")) observe(get(element, "shadowRoot"));
  }

  function noteLeaving(node) {
    for (const field of within(node, "input")) {
      if (field.type !== "password" && !passwords.has(field)) continue;
      passwords.add(field);
      for (const trace of tracesOf(field)) traces.add(trace);
    }
    while (traces.size > MOST_TRACES) traces.delete(traces.values().next().value);
  }

  /** Where the parser last paused. What is open there may yet be given a declared shadow root. */
  let latest = null;

  function take(records) {
    for (; latest; latest = get(latest, "parentNode")) observe(get(latest, "shadowRoot"));
    const added = new Set();
    for (const { target, oldValue, addedNodes, removedNodes } of records) {
      if (oldValue?.toLowerCase() === "password") passwords.add(target);
      for (const node of removedNodes) if (isElement(node)) noteLeaving(node);
      // The parser tells of every node. One that came with its parent has been searched.
      const searched = added.has(target);
      for (const node of addedNodes) {
        added.add((latest = node));
        if (!searched && isElement(node)) observeBelow(node);
      }
    }
  }

  const observer = new MutationObserver(take);
  observe(document);
  // Firefox keeps a frame's window for the document that follows its first, blank one.
  const observeNext = () => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => observe(document);
    port2.postMessage(null);
  };
  if (get(document, "URL") === "about:blank") addEventListener("pagehide", observeNext);
  // A component that is defined late gets its shadow root with no record.
  for (const type of ["DOMContentLoaded", "load"]) {
    addEventListener(type, () => observeBelow(document), { once: true });
  }
  for (const type of ["focusin", "pointerdown"]) {
    const enter = (event) => event.composedPath().forEach((at) => observe(get(at, "shadowRoot")));
    addEventListener(type, enter, true);
  }
  const answer = (event) => {
    event.stopImmediatePropagation();
    take(observer.takeRecords());
    const [field] = event.composedPath();
    if (tracesOf(field).some((trace) => traces.has(trace))) passwords.add(field);
    if (passwords.has(field)) event.preventDefault();
  };
  addEventListener("arc-control-password", answer, true);
})();
