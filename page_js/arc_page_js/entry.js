/** Sent with every call: finds page_js in this document, or installs `bundle`, and calls it. */
(function (key, request, bundle, script) {
  // A symbol, because an element's id can shadow a named global.
  const symbol = Symbol.for(key);
  if (!globalThis[symbol]) {
    if (!bundle) return "not installed";
    globalThis[symbol] = bundle();
  }
  return globalThis[symbol].call(request, script);
});
