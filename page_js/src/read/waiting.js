// One look at whether an element or a text is there. The server does the waiting.

const CONTEXT = 60;

/** @param {Target} target @returns {{elements: Element[], staleRef?: string}} */
function present(target) {
  try {
    return lib.targets.find(target);
  } catch (error) {
    if (error.code !== "stale_ref") throw error;
    return { elements: [], staleRef: target.value };
  }
}

lib.ops.selectorPresence = ({ target }) => {
  const { elements, staleRef, reResolved } = present(target);
  const visible = elements.filter(lib.visible);
  return {
    count: elements.length,
    visible: visible.length,
    first: lib.describe(visible[0] ?? elements[0], target.verbose),
    staleRef,
    reResolved: reResolved || undefined,
  };
};

/** A regular expression cannot be stopped once it runs in a tab, so the server gets the text. */
lib.ops.textPresence = ({ target, texts, caseSensitive, sendText }) => {
  const scope = target ? present(target).elements : [lib.dom.body()].filter(Boolean);
  const shown = scope.filter((at) => at === lib.dom.body() || lib.drawn(at));
  const whole = shown.map(lib.pageText).join("\n\n");
  const text = lib.normalize(whole);
  const seen = { scopeMatches: target ? scope.length : null, textLength: whole.length };
  for (const matched of texts) {
    const literal = lib.normalize(matched).replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
    const hit = new RegExp(literal, caseSensitive ? "" : "i").exec(text);
    if (!hit) continue;
    const end = hit.index + hit[0].length + CONTEXT;
    return { ...seen, matched, context: text.slice(Math.max(0, hit.index - CONTEXT), end) };
  }
  return sendText ? { ...seen, text: whole.replace(/\xa0/g, " ") } : seen;
};
