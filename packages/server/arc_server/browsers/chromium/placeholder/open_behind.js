/**
 * Only from an isolated world does a click with these keys open its tab in the background.
 * @param {string} href
 * @param {boolean} shiftKey selects the new tab, and still does not raise the window
 */
export default function (href, shiftKey) {
  const link = Object.assign(document.createElement("a"), { href, rel: "noreferrer" });
  link.dispatchEvent(new MouseEvent("click", { ctrlKey: true, metaKey: true, shiftKey }));
}
