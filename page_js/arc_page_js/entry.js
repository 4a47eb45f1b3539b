/** Sent with every call: finds page_js in this document, or installs `modules`, and calls it. */
(function (key, request, modules, script) {
  // A symbol, because an element's id can shadow a named global.
  const symbol = Symbol.for(key);
  if (!globalThis[symbol]) {
    if (!modules) return "not installed";
    const fresh = {};
    for (const module of modules) module(fresh);
    globalThis[symbol] = fresh;
  }
  return globalThis[symbol].call(request, script);
});
