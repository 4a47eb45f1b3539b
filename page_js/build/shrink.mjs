// Savings that minifiers leave to gzip, which a script sent to a page does not get.
//
// A name or string that recurs is stored once: `node.isConnected` becomes `node[k]`. No property is
// renamed, so nothing changes for the DOM, for Python or for an agent's script. And a function
// declaration becomes an arrow function, where that means the same.

import { parse } from "acorn";

/** Such a function is sent on as source, so it cannot use a constant from outside itself. */
const standsAlone = (node) =>
  node.type === "FunctionDeclaration" && /InMainWorld\d*$/.test(node.id.name);
/** Written as a computed key, these would mean something else. */
const SPECIAL_KEYS = new Set(["constructor", "__proto__"]);
/** Globals that never change. Under a local name, they are minified like any other variable. */
const GLOBALS = "document,performance,location,Math,Object,Array,Boolean,Number,String,Map,Set";
/** The length of a minified variable's name. */
const NAME = 2;

function* nodesOf(node) {
  if (standsAlone(node)) return;
  yield node;
  if (node.directive) return;
  for (const [field, value] of Object.entries(node)) {
    if (field === "key" && !node.computed) continue;
    for (const child of [value].flat()) if (child?.type) yield* nodesOf(child);
  }
}

/** @param {Array<{start: number, end: number, text: string}>} edits none of which overlap */
function edited(code, edits) {
  let [result, at] = ["", 0];
  for (const { start, end, text } of edits.toSorted((a, b) => a.start - b.start)) {
    result += code.slice(at, start) + text;
    at = end;
  }
  return result + code.slice(at);
}

/** The string that a node spells, how to put a variable in its place, and what that saves. */
function spelling(node, code) {
  if (node.type === "Literal" && typeof node.value === "string") {
    const { value, start, end } = node;
    return { value, start, end, saves: value.length + 2 - NAME, write: (name) => name };
  }
  if (node.computed) return null;
  if (node.type === "MemberExpression" && node.property.type === "Identifier") {
    const { name: value, start, end } = node.property;
    const dot = node.optional ? start : code.lastIndexOf(".", start);
    const saves = end - dot - NAME - 2;
    return { value, start: dot, end, saves, write: (name) => `[${name}]` };
  }
  if (node.key?.type === "Identifier" && !SPECIAL_KEYS.has(node.key.name)) {
    const { name: value, start, end } = node.key;
    const write = (name) => (node.shorthand ? `[${name}]: ${value}` : `[${name}]`);
    return { value, start, end, saves: value.length - NAME - 2, write };
  }
  return null;
}

const outerBlock = (code) => parse(code, { ecmaVersion: "latest" }).body[0].body;

const atTopOf = (block, text) => ({ start: block.start + 1, end: block.start + 1, text });

function withSharedStrings(code) {
  const block = outerBlock(code);
  const uses = new Map();
  for (const node of nodesOf(block)) {
    const use = spelling(node, code);
    if (use?.saves > 0) uses.set(use.value, [...(uses.get(use.value) ?? []), use]);
  }
  const [constants, edits] = [[], []];
  for (const [value, places] of uses) {
    const saved = places.reduce((sum, { saves }) => sum + saves, 0);
    if (saved <= value.length + NAME + '="",'.length) continue;
    const name = `$string${constants.length}`;
    constants.push(`const ${name} = ${JSON.stringify(value)};`);
    edits.push(...places.map(({ start, end, write }) => ({ start, end, text: write(name) })));
  }
  return edited(code, [atTopOf(block, constants.join("")), ...edits]);
}

/** The arrows move to the top, as declarations are hoisted there. */
function withArrows(code) {
  const block = outerBlock(code);
  const needsOwnThis = (node) => node.type === "ThisExpression" || node.name === "arguments";
  const plain = block.body
    .filter((node) => node.type === "FunctionDeclaration" && !node.generator && !node.async)
    .filter((node) => !standsAlone(node) && ![...nodesOf(node)].some(needsOwnThis));
  const arrows = plain.map(({ id, body, end }) => {
    const parameters = code.slice(id.end, body.start).trim();
    return `const ${id.name} = ${parameters} => ${code.slice(body.start, end)};`;
  });
  const removals = plain.map(({ start, end }) => ({ start, end, text: "" }));
  return edited(code, [atTopOf(block, arrows.join("")), ...removals]);
}

/** The functions that stand alone stay outside the local names' scope. */
function withLocalGlobals(code) {
  const block = outerBlock(code);
  const alone = block.body.filter(standsAlone);
  const outside = alone.map(({ start, end }) => code.slice(start, end)).join("");
  return edited(code, [
    atTopOf(block, `${outside} return (() => { const {${GLOBALS}} = globalThis;`),
    ...alone.map(({ start, end }) => ({ start, end, text: "" })),
    { start: block.end - 1, end: block.end - 1, text: "})();" },
  ]);
}

/** @param {string} code one function that holds the whole bundle, its names not yet minified */
export const shrink = (code) => withLocalGlobals(withSharedStrings(withArrows(code)));
