/**
 * What DevTools has commands for and BiDi has not. It runs beside page_js, out of the page's reach.
 * @param {string} name
 * @param {string} json the arguments
 */
export default function (name, json) {
  const AS_USUAL = { bubbles: true, cancelable: true, composed: true };
  const sandbox = /** @type {any} */ (globalThis);
  const { documentElement: root } = document;

  /** @param {(tree: Document | ShadowRoot) => ?Element} pick @returns {?Element} the innermost */
  function deepest(pick) {
    let element = pick(document);
    for (let inner; element?.shadowRoot; element = inner) {
      inner = pick(element.shadowRoot);
      if (!inner || inner === element) break;
    }
    return element;
  }

  /** @param {Document | ShadowRoot} tree @returns {Element[]} also those of its roots and frames */
  const everything = (tree) =>
    [...tree.querySelectorAll("*")].flatMap((element) => {
      const inner = element.shadowRoot ?? /** @type {any} */ (element).contentDocument;
      return inner ? [element, ...everything(inner)] : element;
    });

  /**
   * A hidden tab cannot capture the pointer, so a slider's thumb would not follow it.
   * @param {MouseEvent} press @param {AbortSignal} signal of the release
   */
  function slide(press, signal) {
    const slider = /** @type {HTMLInputElement} */ (press.composedPath()[0]);
    if (slider.type !== "range" || press.defaultPrevented) return;
    const [{ left, width, height }, before] = [slider.getBoundingClientRect(), slider.value];
    const tell = (/** @type {string} */ type) => slider.dispatchEvent(new Event(type, AS_USUAL));
    const follow = (/** @type {MouseEvent} */ { clientX }) => {
      const [least, most, was] = [+(slider.min || 0), +(slider.max || 100), slider.value];
      const along = (clientX - left - height / 2) / (width - height);
      const share = getComputedStyle(slider).direction === "rtl" ? 1 - along : along;
      slider.value = String(least + share * (most - least));
      if (slider.value !== was) tell("input");
    };
    if (width > height) addEventListener("mousemove", follow, { capture: true, signal });
    signal.addEventListener("abort", () => slider.value !== before && tell("change"));
  }

  /** @type {Record<string, (...args: any[]) => unknown>} */
  const functions = {
    /** True at the first call in a document that had loaded before its sandbox was made. */
    isRestored() {
      const fresh = !sandbox.seen;
      sandbox.seen = true;
      return fresh && document.readyState === "complete";
    },
    label: () => [document.title, document.visibilityState === "visible"],
    nextTimer: () => new Promise((resolve) => setTimeout(resolve)),
    stop: () => window.stop(),
    viewport: () => [innerWidth, innerHeight],
    layout: () => [scrollX, scrollY, root.scrollWidth, root.scrollHeight],
    frameWindow: (library, key) => sandbox[Symbol.for(library)]?.frames.owner(key)?.contentWindow,
    possibleHosts: (library) => sandbox[Symbol.for(library)].listeners.takePlaces()[0],

    /** The frame at a point, or else with the focus, the corner of its viewport, and its scale. */
    innerFrame(x, y) {
      const owner = deepest((at) => (x == null ? at.activeElement : at.elementFromPoint(x, y)));
      const inside = /** @type {?HTMLIFrameElement} */ (owner)?.contentWindow;
      if (!owner || !inside) return null;
      const [box, style] = [owner.getBoundingClientRect(), getComputedStyle(owner)];
      const scale = box.width / /** @type {HTMLElement} */ (owner).offsetWidth || 1;
      const left = box.left + (owner.clientLeft + parseFloat(style.paddingLeft)) * scale;
      const top = box.top + (owner.clientTop + parseFloat(style.paddingTop)) * scale;
      return [inside, left, top, scale];
    },

    takeMarked: (mark) =>
      everything(document)
        .filter((element) => element.hasAttribute(mark))
        .map((field) => (field.removeAttribute(mark), [field, field.ownerDocument.defaultView])),

    /** The editor's own command, which gives a real `input` but no `beforeinput`. */
    insertText(data) {
      const init = { ...AS_USUAL, inputType: "insertText", data };
      const focused = () => deepest((tree) => tree.activeElement);
      const field = focused();
      // The command writes wherever the focus is, and a handler may have moved it.
      if (field?.dispatchEvent(new InputEvent("beforeinput", init)) && focused() === field) {
        document.execCommand(data ? "insertText" : "delete", false, data);
      }
    },

    /** Takes over the drag and drop that the next press begins, once the page has filled it. */
    catchDrag() {
      const stop = new AbortController();
      const take = (/** @type {DragEvent} */ event) => {
        if (event.defaultPrevented || !event.dataTransfer) return;
        const [given, data] = [event.dataTransfer, new DataTransfer()];
        for (const type of given.types) data.setData(type, given.getData(type));
        sandbox.dragged = { data, source: event.composedPath()[0], over: null, taken: false };
        event.preventDefault();
        // The release would end in a click, as that of a real drag does not.
        const over = new AbortController();
        const withhold = (/** @type {Event} */ click) => {
          click.preventDefault();
          click.stopImmediatePropagation();
        };
        addEventListener("click", withhold, { capture: true, signal: over.signal });
        const { port1, port2 } = new MessageChannel();
        port1.onmessage = () => over.abort();
        stop.signal.addEventListener("abort", () => port2.postMessage(null));
      };
      sandbox.dragged = null;
      addEventListener("dragstart", take, { signal: stop.signal });
      addEventListener("mousedown", (press) => slide(press, stop.signal), { signal: stop.signal });
      addEventListener("mouseup", () => stop.abort(), { capture: true, signal: stop.signal });
    },
    isDragging: () => Boolean(sandbox.dragged),
    drag(step, clientX, clientY) {
      const { dragged } = sandbox;
      if (!dragged) return;
      const init = { ...AS_USUAL, clientX, clientY, dataTransfer: dragged.data };
      /** @param {?EventTarget} target @param {string} type @returns {boolean} if it was handled */
      const send = (target, type) => target?.dispatchEvent(new DragEvent(type, init)) === false;
      const under = deepest((tree) => tree.elementFromPoint(clientX, clientY));
      if (step === "enter" || step === "over") {
        if (under !== dragged.over) send(under, "dragenter"), send(dragged.over, "dragleave");
        Object.assign(dragged, { over: under, taken: send(under, "dragover") });
        return;
      }
      send(dragged.over, step === "drop" && dragged.taken ? "drop" : "dragleave");
      send(dragged.source, "dragend");
      sandbox.dragged = null;
    },
  };
  return functions[name](...JSON.parse(json));
}
