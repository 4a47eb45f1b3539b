/** Notes which elements listen to the pointer, since BiDi cannot say. */
export default function () {
  const KEY = Symbol.for("arc-control/listeners");
  if (KEY in window) return;
  const HOVERS = /^((mouse|pointer)(enter|over|move)|contextmenu|drop)$/;
  const PRESSES = /^((dbl)?click|(mouse|pointer)(down|up)|dragstart|touch(start|end))$/;
  const HANDLERS = ["onclick", "ondblclick", "onmousedown", "onmouseup", "onpointerdown"];
  /** @type {WeakMap<object, Array<[string, unknown]>>} */
  const added = new WeakMap();
  /** Those in closed roots, which no search finds. @type {Array<WeakRef<ShadowRoot>>} */
  const roots = [];

  /**
   * @param {any} owner @param {string} name
   * @param {(self: any, args: any[], result: any) => void} note
   */
  function watch(owner, name, note) {
    owner[name] = new Proxy(owner[name], {
      apply(method, self, args) {
        const result = Reflect.apply(method, self, args);
        note(self, args, result);
        return result;
      },
    });
  }
  watch(EventTarget.prototype, "addEventListener", (target, [type, listener]) => {
    if (!(target instanceof Element && (PRESSES.test(type) || HOVERS.test(type)))) return;
    added.set(target, [...(added.get(target) ?? []), [type, listener]]);
  });
  watch(EventTarget.prototype, "removeEventListener", (target, [type, listener]) => {
    const rest = added.get(target)?.filter(([its, each]) => its !== type || each !== listener);
    if (rest) added.set(target, rest);
  });
  watch(Element.prototype, "attachShadow", (_, __, root) => roots.push(new WeakRef(root)));

  /** @param {any} element @returns {number} 2 for a press, 1 for hovering, or 0 */
  function kindOf(element) {
    const types = added.get(element)?.map(([type]) => type) ?? [];
    // Reading a handler that markup gives would compile it. page_js sees those for itself.
    const assigned = HANDLERS.some((name) => !element.hasAttribute(name) && element[name]);
    return assigned || types.some((type) => PRESSES.test(type)) ? 2 : Number(types.length > 0);
  }
  const list = () =>
    [document, ...roots.map((root) => root.deref())]
      .flatMap((tree) => [...(tree?.querySelectorAll("*") ?? [])])
      .map((element) => [element, kindOf(element)])
      .filter(([, kind]) => kind);
  Object.defineProperty(window, KEY, { value: list });
}
