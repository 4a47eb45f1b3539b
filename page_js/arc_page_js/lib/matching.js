// Finds the candidates for text=, label= and placeholder=, in page order.

/** @typedef {{element: Element, whole: boolean}} Match */

const LONGEST_LABEL = 300;
// Emphasis within a sentence is no target of its own: "Press <b>Save</b>" is not the Save button.
const PHRASING = new Set(
  "b i u s em strong mark code kbd small sub sup abbr font bdi slot tspan textPath".split(" "),
);

/** @param {Element} element @param {string} tag @returns {string} */
const valueShown = (element, tag) =>
  (tag === "input" || tag === "textarea") &&
  !/^(hidden|checkbox|radio)$/.test(element.type) &&
  element.value &&
  !lib.isSecret(element)
    ? element.value
    : "";

/** @param {Element} element @param {string} tag @returns {boolean} */
const breaksLine = (element, tag) =>
  tag === "br" || (tag === "tspan" && lib.dom.matches(element, "[x][dy],[x][y]"));

/** The innermost elements whose text holds `wanted`. @returns {Match[]} */
function byText(wanted, exact, root) {
  const { dom } = lib;
  const short = [];
  const long = [];
  const stack = [{ text: "", shown: true }];
  let order = 0;
  dom.walk(root, {
    enter(element) {
      const tag = dom.tag(element);
      if (lib.neverShown(tag)) return false;
      const parent = stack[stack.length - 1];
      const style = dom.style(element);
      const { display } = style;
      const folded = parent.closed && tag !== "summary";
      const invisible = style.visibility === "hidden";
      stack.push({
        tag,
        order: order++,
        text: "",
        closed: tag === "details" && !element.open,
        // Hidden text can be matched, but is no part of the text around it.
        apart: display === "none" || folded || tag === "option" || (invisible && !parent.invisible),
        invisible,
        cursor: style.cursor,
        takesClicks: PHRASING.has(tag) && lib.clickable(element, style, parent.cursor),
        edge: lib.runsOn(display) && !breaksLine(element, tag) ? "" : " ",
      });
      return tag === "textarea" ? [] : undefined;
    },
    text(node) {
      const level = stack[stack.length - 1];
      if (!level.closed) level.text += node.data;
    },
    leave(element) {
      const level = stack.pop();
      const parent = stack[stack.length - 1];
      const phrase = PHRASING.has(level.tag) && parent.tag !== "body" && stack.length > 1;
      const own = !phrase || level.apart || level.takesClicks || dom.attr(element, "role");
      if (!level.holdsMatch && own) {
        const text = lib.fold(level.text || valueShown(element, level.tag));
        const whole = text === wanted && !level.long;
        level.long ||= text.length > LONGEST_LABEL;
        if (whole || (!exact && text.includes(wanted))) {
          (level.long && !whole ? long : short).push({ element, whole, order: level.order });
          level.holdsMatch = true;
        }
      }
      if (level.apart) return;
      parent.holdsMatch ||= level.holdsMatch;
      parent.long ||= level.long;
      parent.text += level.long || level.holdsMatch ? " " : level.edge + level.text + level.edge;
    },
  });
  return (short.length ? short : long).sort((a, b) => a.order - b.order);
}

/** @param {Element} label @returns {string} its words, without those of a select inside it */
const labelText = (label) =>
  [...label.querySelectorAll("select")].reduce(
    (text, select) => text.replace(lib.text(select), ""),
    lib.text(label),
  );

/** @param {Element} element @returns {string[]} */
function labelsOf(element) {
  const named = lib.referenced(element, "aria-labelledby").map((label) => lib.text(label));
  const own = lib.dom.attr(element, "aria-label") ?? "";
  return [own, named.join(" "), ...named, ...lib.labels(element).map(labelText)];
}

/** @param {string} css @param {(element: Element) => string[]} textsOf */
const byTexts = (css, textsOf) => (wanted, exact, root) =>
  lib.dom.query(css, root).flatMap((element) => {
    const texts = textsOf(element).map(lib.fold);
    const whole = texts.includes(wanted);
    return whole || (!exact && texts.some((t) => t.includes(wanted))) ? [{ element, whole }] : [];
  });

/** @type {Object<string, (folded: string, exact: boolean, root: Element) => Match[]>} */
lib.matchers = {
  text: byText,
  label: byTexts(
    "input,select,textarea,button,meter,output,progress,[aria-label],[aria-labelledby]",
    labelsOf,
  ),
  placeholder: byTexts("[placeholder],[aria-placeholder]", (element) => [
    lib.dom.attr(element, "placeholder") ?? lib.dom.attr(element, "aria-placeholder"),
  ]),
};
