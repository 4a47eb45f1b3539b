/**
 * Runs in a bare QuickJS context.
 * @param {string} json the pattern's source, its flags, and the page's text
 * @returns {string} JSON: the first match with the text around it, or null
 */
(json) => {
  const [source, flags, page] = JSON.parse(json);
  const pattern = new RegExp(source, flags);
  // A second try, on one line, finds a phrase that the page's layout has broken up.
  for (const text of [page, page.replace(/\s+/g, " ")]) {
    const hit = pattern.exec(text);
    if (!hit) continue;
    const end = hit.index + Math.min(hit[0].length, 500) + 60;
    return JSON.stringify(text.slice(Math.max(0, hit.index - 60), end));
  }
  return "null";
};
