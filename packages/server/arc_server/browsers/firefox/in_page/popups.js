/**
 * Tells of each window or tab that a page asks for, since BiDi says nothing of one that is blocked.
 * @param {(popup: [string, boolean]) => void} tell with its address, and whether a user asked
 */
export default function (tell) {
  /** @param {unknown} url @param {unknown} target */
  function note(url, target) {
    const name = String(target || "_blank");
    if (/^_(self|top|parent)$/i.test(name) || name in window) return;
    const address = URL.parse(String(url ?? ""), location.href)?.href ?? "";
    tell([address, navigator.userActivation.isActive]);
  }
  window.open = new Proxy(window.open, {
    apply: (open, self, args) => (note(args[0], args[1]), Reflect.apply(open, self, args)),
  });
  addEventListener("click", (event) => {
    const link = event.composedPath().find((each) => each instanceof HTMLAnchorElement);
    if (link?.target && !event.defaultPrevented) note(link.href, link.target);
  });
}
