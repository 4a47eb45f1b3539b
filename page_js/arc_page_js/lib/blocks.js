// Gathers text into blocks, with its white space as it shows.

/**
 * @typedef {object} Piece a run of text, a control, or with neither the start of another cell
 * @property {string} [text]
 * @property {{name: "code" | "struck"}} [style]
 * @property {?Shown} [link] the link that the text is in
 * @property {Shown} [control]
 *
 * @typedef {{element: Element, role?: string, name?: string, more?: object, ref?: number}} Shown
 *
 * @typedef {object} Block
 * @property {string} kind line, paragraph, heading, code, rule, or a table's head or row
 * @property {string | number} detail a heading's level, or the language of code
 * @property {string[]} nest the quotes (">") and list items ("-", or a number) around it
 * @property {number} kept how many of those began in an earlier block
 * @property {Piece[]} pieces
 * @property {Node} node where it starts
 * @property {number} offset in that node's text
 * @property {number[]} [spans] for each column, how many more rows a cell from above covers
 */

const LONGEST_BLOCK = 50_000;
const CONTROL_CHARS = 10;
// Control characters, soft hyphens, zero-width spaces and direction overrides.
const UNSEEN = /(?![\t\n])[\p{Cc}\xad\u200b\u2060\ufeff\u202a-\u202e]/gu;

/** Each method takes the `level` at which `lib.Prose` stands. */
lib.Blocks = class {
  /** @type {Block[]} */
  all = [];
  /** @type {?Block} */
  open = null;
  /** Of the blocks before the last. Core needs one more than it sends. */
  chars = 0;
  /** How many levels of the nest have had a block. */
  kept = 0;
  /** The table of the last block. */
  table = null;
  /** White space that counts only if something follows it in the block. */
  gap = "";

  /** @param {number} budget in characters */
  constructor(budget) {
    this.budget = budget;
  }

  get full() {
    return this.chars > this.budget;
  }

  /** The latest text of the open block. */
  get tail() {
    return this.open?.pieces.findLast((piece) => !piece.control)?.text ?? "";
  }

  /** @param {Node} node @param {number} [offset] @returns {Block} the open one, or a new one */
  block({ kind, detail, nest }, node, offset = 0) {
    const kept = Math.min(this.kept, nest.length);
    return (this.open ??= { kind, detail, nest, kept, pieces: [], size: 0, node, offset });
  }

  flush() {
    const { open } = this;
    this.open = null;
    this.gap = "";
    if (!open?.size) return;
    this.chars += this.all.at(-1)?.size ?? 0;
    this.all.push(open);
    this.kept = open.nest.length;
    this.table = open.table;
  }

  /** An edge of a box. Within a row, a heading or code, it does not end the block. */
  edge({ kind }, gap = " ") {
    if (kind === "line" || kind === "paragraph") this.flush();
    else if (kind !== "code") this.gap = this.gap === "\n" ? "\n" : gap;
    else if (!this.tail.endsWith("\n")) this.gap = "\n";
  }

  /** @param {Piece} piece @param {Node} node @param {number} [offset] */
  add(level, piece, node, offset) {
    const block = this.block(level, node, offset);
    const last = block.pieces.at(-1);
    const gap = last?.text || last?.control ? this.gap : "";
    this.gap = "";
    if (piece.text && last?.text && last.link === piece.link && last.style === piece.style) {
      last.text += gap + piece.text;
    } else {
      if (gap) block.pieces.push({ text: gap, link: last.link === piece.link ? last.link : null });
      block.pieces.push(piece);
    }
    block.size += piece.text?.length ?? CONTROL_CHARS;
  }

  /** A control stands apart from the words around it, except in code. @param {Shown} control */
  addControl(level, control, node) {
    const spaced = level.kind !== "code";
    if (spaced) this.gap ||= " ";
    this.add(level, { control }, node);
    if (spaced) this.gap = " ";
  }

  /** @param {string} text @param {Node} node @param {number} [offset] */
  write(level, text, node, offset) {
    const { kind, link, textStyle: style, spaces } = level;
    text = text.replace(/\r\n?|[\x85\u2028\u2029]/g, spaces ? "\n" : " ").replace(UNSEEN, "");
    if (!spaces) text = text.replace(/[ \t\n\xa0]+/g, " ");
    const indented = spaces === "pre" && kind === "line" && !link && !style && !text.includes("\n");
    const words = kind === "code" || indented ? text : text.trim();
    const gapOf = (blank) => (blank.includes("\n") ? "\n" : this.gap || (blank && " "));
    if (words !== text) this.gap = gapOf(text.slice(0, text.length - text.trimStart().length));
    if (!words) return;
    if (link) link.spoken = true;
    this.add(level, { text: words, link, style }, node, offset);
    if (words !== text) this.gap = gapOf(text.slice(text.trimEnd().length));
  }

  /** A text of any length, as blocks that a part can start from. */
  writeLong(level, text, node, offset) {
    const splits = level.kind !== "row";
    while (offset < text.length && !this.full) {
      const long = splits && this.open?.size > LONGEST_BLOCK / 2;
      if (long && (this.gap || this.tail.endsWith("\n"))) this.flush();
      let run = lib.head(text.slice(offset), LONGEST_BLOCK);
      const more = offset + run.length < text.length;
      if (more) run = run.slice(0, run.lastIndexOf("\n") + 1 || run.lastIndexOf(" ") + 1) || run;
      this.write(level, run, node, offset);
      if (more && splits) this.flush();
      offset += run.length;
    }
  }
};
