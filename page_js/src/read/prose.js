// What each element of a page is in prose. Core renders the blocks as Markdown.

const DEEPEST_NEST = 12;
const WIDEST_SPAN = 50;
// Past this a row is a column of prose, and a part could not start inside it.
const LONGEST_ROW = 20_000;
const NAME_CAP = 100;
const VALUE_CAP = 80;
const MOST_OPTIONS = 20;
const LANGUAGE = /(?:^|\s)(?:language|lang|highlight(?:-source)?)-([\w+#]{1,20})/;
const CONTROLS = "a[href],button,input,select,textarea";
const GAUGE = /^(slider|spinbutton|progressbar|meter)$/;

/** @param {Element} code @returns {string} */
function languageOf(code) {
  const { dom } = lib;
  const parent = dom.parent(code);
  const inner = dom.call(code, "querySelector", "code");
  const near = [inner, code, parent, parent && dom.parent(parent)];
  const language = LANGUAGE.exec(near.map((at) => at && dom.attr(at, "class")).join(" "))?.[1];
  return !language || /^(default|none)$/.test(language) ? "" : language;
}

/** @param {HTMLOListElement} list @returns {Map<Element, string>} the number of each item */
function numbered(list) {
  const items = [...list.children].filter((at) => lib.dom.tag(at) === "li" && at.checkVisibility());
  const step = list.reversed ? -1 : 1;
  let number = (list.reversed && !list.hasAttribute("start") ? items.length : list.start) - step;
  const next = (item) => (number = item.hasAttribute("value") ? item.value : number + step);
  return new Map(items.map((item) => [item, String(next(item))]));
}

/** @param {Element} table @returns {boolean} whether it only arranges other things */
function isLayout(table) {
  if (lib.dom.tag(table) !== "table" || table.tHead) return false;
  if (table.rows[0]?.querySelector(":scope > th")) return false;
  return table.rows.length === 1 || !!table.querySelector("table,h1,h2,h3,pre");
}

const isShort = (row) => lib.dom.get(row, "textContent").length < LONGEST_ROW;

/** @param {Element} element @param {string} role @returns {object} as a snapshot has them */
function detailsOf(element, role) {
  const more = {};
  const value = lib.isEditor(element) ? null : lib.value(element, role);
  if (value) more.value = value;
  const states = lib.states(element, role);
  if (states.length) more.states = states;
  const closed = lib.dom.isFrame(element) && !lib.dom.frameDocument(element);
  if (closed) more.opaque = lib.frames.shows(element);
  if (lib.dom.tag(element) === "select") {
    const offered = [...element.options].filter((option) => !option.hidden);
    more.options = offered.slice(0, MOST_OPTIONS).map((option) => lib.cut(option.label, NAME_CAP));
    more.moreOptions = offered.length - more.options.length;
  }
  return more;
}

/** A visitor for `dom.walk`. */
lib.Prose = class {
  /** @type {Map<Element, Map<Element, string>>} by ordered list */
  numbers = new Map();
  level = { kind: "line", detail: "", nest: [] };

  /** @param {Blocks} blocks @param {?Block} start @param {Node[]} path from its node up */
  constructor(blocks, start, path) {
    Object.assign(this, { blocks, start, path });
  }

  done = () => this.blocks.full;

  /** @param {Node} node @returns {number} how much of its text an earlier part had */
  resume(node) {
    const { blocks, start, level } = this;
    if (node !== start?.node) return 0;
    blocks.kept = start.kept;
    blocks.table = start.kind === "row" ? level.table : null;
    if (level.table && start.spans) level.table.spans = start.spans;
    return start.offset;
  }

  text = (node) => {
    const { level } = this;
    const offset = this.resume(node);
    if (!level.shown || level.quiet) return;
    this.blocks.writeLong(level, lib.shownText(node.data, level.style), node, offset);
  };

  enter = (element) => {
    const { dom } = lib;
    const { blocks, level: outer, path } = this;
    const tag = dom.tag(element);
    const style = dom.style(element);
    const { display, whiteSpace } = style;
    if (display === "none" || lib.neverShown(tag)) return false;
    const offset = this.resume(element);
    // An earlier part has told of the elements on the way down to this one's start.
    const told = element === path.at(-1) && !!path.pop() && path.length > 0;
    const role = lib.plainRole(element);
    const level = { ...outer, outer, element, style, role, cursor: style.cursor, ends: false };
    level.shown = style.visibility === "visible";
    level.spaces = (outer.kind === "code" || /^(pre|break)/.test(whiteSpace)) && whiteSpace;
    level.boxed = !outer.quiet && (!lib.runsOn(display) || dom.isFrame(element));
    level.inert ||= dom.attr(element, "inert") !== null;
    level.withdrawn ||= lib.withdrawn(element);
    if (tag === "br" && outer.kind === "code") blocks.write(outer, "\n", element);
    else if (tag === "br") blocks.edge(outer, "\n");
    else if (level.boxed) blocks.edge(outer, role === "listitem" || tag === "p" ? "\n" : " ");
    this.level = level;
    if (!level.quiet) this.shapeText(level, tag);
    if (!level.quiet && /^(line|paragraph)$/.test(level.kind)) this.shapeBlock(level, tag);
    const whole = level.shown && this.show(level, tag, told, offset);
    const nodes = whole ? [] : lib.shownChildren(element, style);
    if (!told) return nodes;
    const all = nodes ?? dom.children(element);
    return all.slice(Math.max(0, all.indexOf(path.at(-1))));
  };

  shapeText(level, tag) {
    const { blocks } = this;
    const { element, role, kind } = level;
    if (/^(code|kbd|samp|tt|pre)$/.test(tag)) level.textStyle ??= { name: "code" };
    if (/^(del|s|strike)$/.test(tag)) level.textStyle ??= { name: "struck" };
    const power = tag === "sup" && !blocks.gap && /^[-−]?\d+$/.test(element.textContent);
    if (power && /\d/.test(blocks.tail.slice(-1))) blocks.write(level, "^", element);
    if (/^(table|grid|treegrid)$/.test(role) || (tag === "table" && element.tHead)) {
      level.table = kind === "row" || isLayout(element) ? null : { spans: [] };
    }
    if (kind === "row" && level.table && /cell$|header$/.test(role)) this.cell(level.row, element);
  }

  shapeBlock(level, tag) {
    const { blocks } = this;
    const { element, outer, role, table } = level;
    const begin = (kind, detail = "") => {
      blocks.flush();
      Object.assign(level, { kind, detail, ends: true });
    };
    if (role === "heading") {
      begin("heading", parseInt(lib.dom.attr(element, "aria-level")) || +tag[1] || 2);
    } else if (tag === "pre" || (tag === "code" && level.boxed && level.spaces)) {
      begin("code", languageOf(element));
      level.spaces = "pre";
    } else if (tag === "p" || role === "term") {
      begin("paragraph");
    } else if (tag === "hr") {
      begin("rule");
      blocks.block(level, element).size = 3;
    } else if (role === "row" && table && isShort(element)) {
      begin("row");
      const kind = blocks.table === table ? "row" : "head";
      const row = { kind, table, spans: table.spans, columns: 0, owed: 0 };
      level.row = Object.assign(blocks.block(level, element), row);
      table.spans = table.spans.map((rows) => rows - 1);
    } else if (/^(listitem|blockquote)$/.test(role) && level.nest.length < DEEPEST_NEST) {
      begin("line");
      level.nest = [...level.nest, role === "blockquote" ? ">" : (this.numberOf(element) ?? "-")];
      blocks.kept = Math.min(blocks.kept, outer.nest.length);
    }
  }

  /** @param {Element} item @returns {string | undefined} */
  numberOf(item) {
    const list = lib.dom.parent(item);
    if (!list || lib.dom.tag(list) !== "ol") return undefined;
    if (!this.numbers.has(list)) this.numbers.set(list, numbered(list));
    return this.numbers.get(list).get(item);
  }

  /** Keep each cell under its heading, whatever spans rows or columns. */
  cell(row, element) {
    const { attr } = lib.dom;
    const span = (name) => parseInt(attr(element, name) ?? attr(element, `aria-${name}`)) || 1;
    const advance = () => row.columns++ && row.pieces.push({});
    for (; row.owed > 0; row.owed--) advance();
    while (row.spans[row.columns] > 0) advance();
    const [width, height] = [Math.min(span("colspan"), WIDEST_SPAN), span("rowspan")];
    for (let i = 0; i < width && height > 1; i++) row.table.spans[row.columns + i] = height - 1;
    advance();
    row.owed = width - 1;
  }

  /** Tell of a link, a control or a picture. @returns {boolean} whether that is all of it */
  show(level, tag, told, offset) {
    const { element, role, outer, style } = level;
    if (role === "img" && !told) {
      const name = level.withdrawn || level.quiet ? "" : lib.name(element, role);
      if (name && level.link) this.blocks.write(level, ` ${name} `, element);
      else if (name) this.blocks.addControl(level, { role, name }, element);
      if (tag === "svg" || level.link || level.inControl) return tag === "img";
    }
    if (level.inert) return false;
    if (role === "link") {
      Object.assign(level, { link: { element, spoken: told }, inControl: true, quiet: false });
      return false;
    }
    const opaque = lib.dom.isFrame(element) && !lib.dom.frameDocument(element);
    const control = lib.isInteractive(role) || GAUGE.test(role) || opaque;
    // The box that scrolls a grid's rows would part them from their headings.
    const amongRows = outer.table && level.kind !== "row";
    const holdsRows = amongRows && lib.dom.call(element, "querySelector", "tr,[role=row]");
    const plain = !level.inControl && tag !== "pre" && !holdsRows;
    if (!control && !(plain && lib.clickable(element, style, outer.cursor))) return false;
    level.inControl ||= control && !/^(listbox|treeitem)$/.test(role);
    return this.showControl(level, tag, control ? role : "clickable", told, offset);
  }

  /** @returns {boolean} whether it is a field, which holds nothing but its value */
  showControl(level, tag, shownAs, told, offset) {
    const { element, role } = level;
    const field = /^(input|select|textarea)$/.test(tag);
    const text = field ? "" : lib.fold(lib.text(element, NAME_CAP));
    const inner = shownAs !== role && lib.dom.call(element, "querySelector", CONTROLS);
    const holds = inner && lib.visible(inner);
    if (holds && lib.fold(lib.text(inner, NAME_CAP)) === text) return false;
    const brief = text.length <= NAME_CAP && (shownAs === role || (role === "generic" && !holds));
    const name = brief ? lib.identity.name(element, role) : "";
    level.quiet ||= brief && !lib.isEditor(element) && !!name && lib.fold(name).includes(text);
    const more = detailsOf(element, role);
    const long = field && (more.value?.length > VALUE_CAP || more.value?.includes("\n"));
    const { value } = more;
    if (long || !(field || GAUGE.test(role))) delete more.value;
    const label = name || holds ? name : lib.cut(lib.name(element, role), NAME_CAP / 2);
    const control = { element, role: shownAs, name: lib.cut(label, 1000), more };
    if (!told && !offset) this.blocks.addControl(level, control, element);
    if (long) {
      this.blocks.writeLong({ ...level, spaces: "pre-wrap" }, value, element, offset);
      this.blocks.gap = " ";
    }
    return field;
  }

  leave = () => {
    const { blocks, level } = this;
    const { outer, link, element } = level;
    if (link !== outer.link && !link.spoken && !blocks.full) {
      blocks.add(level, { text: lib.name(element, "link") || "link", link }, element);
    }
    if (level.ends) blocks.flush();
    else if (level.boxed) blocks.edge(outer);
    this.level = outer;
  };
};
