// What a screenshot needs to know of the page.

const HIDDEN_MS = 35_000;

/** @type {Animation[]} */
let veils = [];

/** @param {{target: object}} args */
lib.ops.frameElement = ({ target }) => {
  const { element, matches, reResolved } = lib.targets.pick(target);
  const whole = lib.dom.box(element);
  let box = lib.unclipped(element);
  const off = box.x < 0 || box.y < 0 || box.x + box.w > innerWidth || box.y + box.h > innerHeight;
  if (off || box.w < whole.w - 1 || box.h < whole.h - 1) {
    const centred = { block: "center", inline: "nearest", behavior: "instant" };
    lib.dom.call(element, "scrollIntoView", centred);
    box = lib.unclipped(element);
  }
  if (box.w < 1 || box.h < 1) {
    const message = "The element has no box to picture. Open what holds it, or pick another.";
    throw new lib.Fault("not_visible", message, { matches });
  }
  return { box, cut: box.w < whole.w - 1 || box.h < whole.h - 1, reResolved };
};

/**
 * A frame of another origin could show what the guardrails forbid reading, or any local file.
 * An animation hides it without touching the DOM, and ends by itself.
 * @param {{restricted: boolean}} args
 */
lib.ops.beginScreenshot = ({ restricted }) => {
  lib.ops.endScreenshot();
  const careful = restricted || location.protocol === "file:";
  const frames = careful ? lib.dom.query("iframe,frame,object,embed,fencedframe") : [];
  for (const frame of frames.filter((each) => !lib.dom.frameDocument(each))) {
    veils.push(frame.animate({ visibility: ["hidden", "hidden"] }, HIDDEN_MS));
    if (lib.dom.style(frame).visibility === "visible") {
      lib.ops.endScreenshot();
      const message = "A frame that may not be read cannot be hidden. Read the page as text.";
      throw new lib.Fault("blocked", message, { blocked: true, rule: "ARC_MCP_BLOCK_READS" });
    }
  }
  return { width: innerWidth, height: innerHeight, density: devicePixelRatio, veils: veils.length };
};

lib.ops.endScreenshot = () => {
  for (const veil of veils) veil.cancel();
  veils = [];
};
