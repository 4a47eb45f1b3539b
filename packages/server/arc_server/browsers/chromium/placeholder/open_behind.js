/**
 * Only from an isolated world does a click with these keys open its tab in the background.
 * @param {string} href
 */
export default function (href) {
  const link = Object.assign(document.createElement("a"), { href, rel: "noreferrer" });
  link.dispatchEvent(new MouseEvent("click", { ctrlKey: true, metaKey: true }));
}
