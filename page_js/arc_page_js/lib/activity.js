// One look at whether a page is at work. The server does the waiting.

const GAUGES = "progress,[role=progressbar]";
const NAMED_SPINNER = /spinner|throbber|(^|[\s_-])loader(\s|$)/i;
const NAMED_LOADING = /spin|rotat|load|skeleton|shimmer|placeholder|progress/i;
const SAYS_LOADING = /^\s*(loading|(loading|saving|searching|please wait).{0,30}(…|\.\.\.))\s*$/im;

/** @param {Element} gauge @returns {?string} null if it shows only that something is going on */
const progressOf = (gauge) => lib.dom.attr(gauge, "aria-valuenow") ?? lib.dom.attr(gauge, "value");

/** @param {Element} root @param {Element[]} inside @returns {boolean} */
function spins(root, inside) {
  const { dom } = lib;
  const named = (element, name) => name.test(dom.attr(element, "class") ?? "");
  const still = (element) => named(element, NAMED_SPINNER) && !lib.text(element, 0).trim();
  if (inside.some((element) => still(element) && lib.visible(element))) return true;
  const trees = [dom.call(root, "getRootNode"), ...inside.map(lib.treeIn).filter(Boolean)];
  return trees
    .flatMap((tree) => dom.call(tree, "getAnimations"))
    .filter(({ effect, playState }) => effect?.target && playState === "running")
    .filter(({ effect }) => effect.getTiming().iterations === Infinity)
    .filter(({ effect: { target } }) => dom.contains(root, target) && lib.visible(target))
    .some(
      ({ effect, animationName = "" }) =>
        NAMED_LOADING.test(animationName) ||
        named(effect.target, NAMED_LOADING) ||
        effect.getKeyframes().some((frame) => /rotate\((360deg|1turn)/.test(frame.transform)),
    );
}

/** @param {{target?: Target}} args @returns {{digest: string, undrawn: boolean, busy: ?string}} */
lib.ops.activity = ({ target }) => {
  const { dom } = lib;
  const roots = (target ? lib.targets.all(target) : [dom.body()]).filter(Boolean).filter(lib.drawn);
  const text = roots.map(lib.pageText).join("\n");
  const inside = roots.map((root) => [root, ...dom.query("*", root)]);
  const those = (css) => inside.flat().filter((element) => dom.matches(element, css));
  const gauges = those(GAUGES).filter(lib.visible);
  const signs = {
    "aria-busy": () =>
      those("[aria-busy=true]").some(lib.drawn) ||
      roots.some((root) => dom.closest(root, "[aria-busy=true]", dom.above)),
    "a progress bar": () => gauges.some((gauge) => progressOf(gauge) === null),
    "a spinner": () => roots.some((root, i) => spins(root, inside[i])),
    "a line that says so": () => SAYS_LOADING.test(text),
  };
  return {
    // A bar that has a value may be a quota, and stay for good. It counts while it moves.
    digest: lib.digest([lib.documentId, text, ...gauges.map(progressOf)].join()),
    undrawn: !text.trim() && !those("input,img,canvas,iframe").length && hasScripts(),
    busy: Object.keys(signs).find((sign) => signs[sign]()) ?? null,
  };
};

const hasScripts = () => lib.dom.get(document, "scripts").length > 0;
