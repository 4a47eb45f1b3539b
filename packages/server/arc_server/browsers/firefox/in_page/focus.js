/**
 * Makes a page in the background behave as one in front. There Firefox moves the focus but sends
 * no `focus`, `blur` or `change`, on which forms and menus depend.
 */
export default function () {
  const KEY = Symbol.for("arc-control/focus");
  if (KEY in window) return;
  Object.defineProperty(window, KEY, { value: true });
  const reallyFocused = document.hasFocus.bind(document);
  /** The element that was last told that it has the focus. @type {?EventTarget} */
  let told = null;
  /** A field that was typed into and has had no `change`. @type {?EventTarget} */
  let edited = null;

  function focused() {
    let element = document.activeElement;
    while (element?.shadowRoot?.activeElement) element = element.shadowRoot.activeElement;
    return element === document.body ? null : element;
  }

  function catchUp() {
    const [was, now] = [told, focused()];
    if (was === now || reallyFocused()) return;
    told = now;
    /** @param {?EventTarget} target @param {string[]} types @param {?EventTarget} relatedTarget */
    const send = (target, types, relatedTarget) =>
      types.forEach((type, bubbles) => {
        const init = { bubbles: Boolean(bubbles), composed: true, relatedTarget };
        target?.dispatchEvent(new FocusEvent(type, init));
      });
    if (was === edited) was?.dispatchEvent(new Event("change", { bubbles: true }));
    send(was, ["blur", "focusout"], now);
    if (told === now) send(now, ["focus", "focusin"], was);
  }

  /** @param {string} type @param {(target: any, event: Event) => unknown} listener */
  const on = (type, listener) =>
    addEventListener(type, (event) => listener(event.composedPath()[0], event), true);
  on("focus", (target) => target !== window && (told = target));
  on("blur", (target) => target === told && (told = null));
  on("change", () => (edited = null));
  on("input", (target, { isTrusted }) => isTrusted && "value" in target && (edited = target));
  for (const type of ["pointerup", "mouseup", "click", "keydown", "keyup"]) {
    on(type, (_, { isTrusted }) => isTrusted && catchUp());
  }
  // A press moves the focus once its event is over, and before the release comes.
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = catchUp;
  on("mousedown", (_, { isTrusted }) => isTrusted && port2.postMessage(null));
  for (const { prototype } of [HTMLElement, SVGElement]) {
    for (const name of /** @type {const} */ (["focus", "blur"])) {
      prototype[name] = new Proxy(prototype[name], {
        apply: (method, element, args) => (Reflect.apply(method, element, args), catchUp()),
      });
    }
  }
  Object.defineProperties(Document.prototype, {
    hidden: { get: () => false },
    visibilityState: { get: () => "visible" },
    hasFocus: { value: () => true },
  });
}
