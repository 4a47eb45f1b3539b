// Where the real mouse should go, and whether it arrived.

const PRESSES = ["pointerdown", "mousedown", "pointerup", "mouseup"];
const CLICKS = ["click", "dblclick", "auxclick", "contextmenu"];
const MOVES = ["pointerover", "pointermove", "mouseover", "mousemove"];
const FRAMES = "iframe,frame,object,embed";
const GUARDING_MS = 15_000;

/** The token of the latest aim. An earlier one that was never followed up must swallow nothing. */
let newest = null;

/** @param {Element} element @returns {{x: number, y: number}} a point of its frame, in the tab */
function inTab(element, x, y) {
  const [own, outer] = [lib.dom.rect(element), lib.dom.box(element)];
  const scale = own.width ? outer.w / own.width : 1;
  const rounded = (value) => Math.round(value * 100) / 100;
  return { x: rounded(outer.x + (x - own.x) * scale), y: rounded(outer.y + (y - own.y) * scale) };
}

const hasForeignFrames = () => lib.dom.query(FRAMES).some((at) => !lib.dom.frameDocument(at));

/** @param {Element} element @returns {Element[]} those on which a press counts as one on it */
function receivers(element) {
  const control = lib.control(element);
  return [element, control, ...lib.labels(control)];
}

/**
 * @param {string} token
 * @param {Element} element
 * @param {{x: number, y: number}} at
 * @param {boolean} exclusive whether to swallow a press that lands on anything else: the page may
 *   move between the aim and the press
 */
function watchPointer(token, element, at, exclusive) {
  const { dom } = lib;
  const { on, answers } = lib.witness(token, element);
  const until = performance.now() + GUARDING_MS;
  const wanted = receivers(element);
  const seen = { pressed: false, entered: false, dropped: false, intruder: null, chooser: false };
  let dragStart = null;
  newest = token;
  const reaches = (event) => event.composedPath().some((node) => wanted.includes(node));
  const isOurs = (event) => {
    if (!event.isTrusted || newest !== token || performance.now() > until) return false;
    const { x, y } = inTab(event.target, event.clientX, event.clientY);
    return Math.hypot(x - at.x, y - at.y) < 3;
  };

  on(MOVES, (event) => (seen.entered ||= event.isTrusted && reaches(event)));
  on([...PRESSES, ...CLICKS], (event) => {
    if (seen.pressed || !isOurs(event)) return;
    seen.pressed = !seen.intruder && (!exclusive || reaches(event));
    if (seen.pressed) return;
    seen.intruder ??= lib.pointer.tagOf(event.composedPath()[0]);
    event.preventDefault();
    event.stopImmediatePropagation();
  });
  // The browser's own menu and file chooser would open in front of the user, out of our reach.
  on(["contextmenu"], (event) => isOurs(event) && event.preventDefault(), false);
  on(["click"], (event) => {
    const [target] = event.composedPath();
    const opens = dom.type(target) === 1 && dom.matches(target, "input[type=file]");
    if (!opens || performance.now() > until) return;
    event.preventDefault();
    seen.chooser = true;
  });
  on(["dragstart"], (event) => (dragStart = event));
  on(["drop"], () => (seen.dropped = true));

  answers.outcome = () => ({
    ...seen,
    dragging: Boolean(dragStart) && !dragStart.defaultPrevented,
    hovered: wanted.some((each) => dom.matches(each, ":hover")),
    element: dom.connected(element) ? lib.describe(element) : null,
  });
  answers.whereNow = () => {
    if (!dom.connected(element)) return { at: null };
    if (lib.pointer.sight(element).coveredBy) {
      const centred = { block: "center", inline: "center", behavior: "instant" };
      dom.call(element, "scrollIntoView", centred);
    }
    const { x, y, coveredBy } = lib.pointer.sight(element);
    const now = inTab(element, x, y);
    lib.ops.guardInput({ at: [now.x, now.y], text: false });
    return { at: now, coveredBy, foreignFrames: hasForeignFrames() };
  };
}

/** @param {Element} element @param {{x: number, y: number}} at @returns {object} */
function aimed(element, at, { token }, exclusive) {
  lib.ops.guardInput({ at: [at.x, at.y], text: false });
  const hit = lib.elementAt([at.x, at.y]);
  const inside = hit && lib.dom.window(hit) !== lib.dom.window(element);
  watchPointer(token, inside ? hit : element, at, exclusive && !inside);
  const unseen = Boolean(hit) && lib.dom.matches(hit, FRAMES);
  return { element: lib.describe(element), at, unseen, foreignFrames: hasForeignFrames() };
}

/** @param {object} target @returns {object} its pick, as a person would point at it */
function pointable(target) {
  const picked = lib.targets.pick(target);
  let element = lib.fields.standIn(picked.element);
  if (lib.dom.style(element).display === "contents") {
    element = lib.dom.query("*", element).find(lib.rendered) ?? element;
  }
  const { width, height } = lib.dom.rect(element);
  if (!lib.rendered(element) || !(width && height)) {
    const message = "The element has no box to point at. Open what holds it, or pick another.";
    throw new lib.Fault("not_visible", message, { matches: picked.matches });
  }
  return { ...picked, element };
}

/** @param {{target: object, token: string, presses: boolean}} args */
lib.ops.aimAtElement = function* (args) {
  const { element, matches, reResolved } = pointable(args.target);
  if (args.presses || lib.inert(element)) lib.fields.refuseUnusable(element, { matches });
  const aim = yield* lib.pointer.aim(element, () => pointable(args.target).element);
  const at = inTab(aim.element, aim.x, aim.y);
  if (at.x < 0 || at.y < 0 || at.x >= innerWidth || at.y >= innerHeight) {
    throw new lib.Fault("off_screen", "The element cannot be scrolled on screen.", { matches });
  }
  if (aim.coveredBy) {
    const message =
      `${aim.coveredBy} covers the element, and a real pointer would reach that, so nothing was ` +
      "sent. Deal with it first, or use click_at to click whatever is on top.";
    throw new lib.Fault("covered", message, { matches, coveredBy: aim.coveredBy, at });
  }
  if (args.presses && lib.disabled(aim.hit)) lib.fields.refuseUnusable(aim.hit, { matches });
  return { ...aimed(aim.element, at, args, args.presses), matches, reResolved };
};

/** The end of a drag, which is scrolled to only once the drag has begun. */
lib.ops.chooseElement = ({ target, token }) => {
  const { element, matches, reResolved } = pointable(target);
  const at = inTab(element, 0, 0);
  watchPointer(token, element, at, false);
  return { element: lib.describe(element), at, unseen: false, matches, reResolved };
};

/** @param {{x: number, y: number, token: string, presses: boolean}} args */
lib.ops.aimAtPoint = (args) => {
  const { x, y } = args;
  if (x >= innerWidth || y >= innerHeight) {
    const message =
      `That point is outside the viewport of ${innerWidth} by ${innerHeight} CSS pixels. ` +
      "Divide a screenshot's pixels by its scale, or scroll.";
    throw new lib.Fault("off_screen", message);
  }
  const element = lib.elementAt([x, y]) ?? lib.dom.root();
  if (args.presses) lib.fields.refuseUnusable(element);
  return aimed(element, { x, y }, args, false);
};
