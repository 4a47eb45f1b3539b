// @ts-nocheck
// Reads of a page's text, markup, elements and links.

import * as dom from "../dom/dom.js";
import { describe, hrefOf, isVisible } from "../dom/elements.js";
import * as frames from "../dom/frames.js";
import { accessibleName } from "../dom/names.js";
import { REDACTED, isMaskedEditor, isSecret } from "../dom/secrets.js";
import { publicAttributes, withoutValues } from "../dom/secrets.js";
import { fold, head, oneLine, truncate } from "../dom/text.js";
import { Wording, readableText } from "../dom/wording.js";
import * as targets from "../refs/targets.js";
import { omissionsOf } from "./omissions.js";

const VOID = /^(area|base|br|col|embed|hr|img|input|link|meta|source|track|wbr)$/;
const RAW_TEXT = /^(script|style|noscript|xmp)$/;
const DELICATE = /^(input|textarea|meta|template|noscript|iframe)$/;
const ENTITIES = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "\xa0": "&nbsp;" };
const MOST_HEADINGS = 30;

const escaped = (text, special) => text.replace(special, (character) => ENTITIES[character]);

/** @param {Element[]} elements @returns {Element[]} less those whose frame is inside another */
const outsideOwnFrames = (elements) => {
  const all = new Set(elements);
  return elements.filter((element) => !dom.closest(dom.frameOf(element), (up) => all.has(up)));
};

/** @param {string} text @param {{offset: number, maxChars: number}} part */
function partOf(text, { offset, maxChars, margin }) {
  const rest = text.slice(offset);
  const part = head(rest, maxChars) || rest.slice(0, 2 * Math.sign(maxChars));
  const end = offset + part.length;
  // The server looks there for the rest of a named secret that the cut has split.
  const before = text.slice(Math.max(0, offset - margin), offset);
  const around = margin ? [before, text.slice(end, end + margin)] : undefined;
  return { text: part, length: text.length, end, around };
}

export const pageContent = ({ target, firstOnly, ...options }) => {
  const matches = target ? targets.all(target) : [dom.body()].filter(Boolean);
  if (target && !matches.length) throw targets.noMatch(target, { matched: 0 });
  if (target && matches.length === 1) frames.follow(matches[0]);
  const used = firstOnly ? matches.slice(0, 1) : outsideOwnFrames(matches);
  const wording = new Wording(options.includeHidden);
  const text = used.map((element) => wording.within(element)).join("\n\n");
  const omitted = omissionsOf(wording, options);
  return { ...partOf(text, options), matched: matches.length, returned: used.length, omitted };
};

/** @param {Element} root @returns {Set<Node>} whose `outerHTML` may say too much or too little */
function delicateWithin(root) {
  const delicate = new Set([root]);
  for (const element of dom.query("*", root)) {
    const plain = !DELICATE.test(dom.tagOf(element)) && !dom.shadowRoot(element);
    if (plain && !isMaskedEditor(element)) continue;
    for (let at = element; at && !delicate.has(at); at = dom.get(at, "parentNode")) {
      delicate.add(at);
    }
  }
  return delicate;
}

/** `outerHTML`, with open shadow roots and without secrets. @returns {string} */
function markup(root, outer) {
  const out = [];
  const delicate = delicateWithin(root);
  const inside = (element) => {
    const tag = dom.tagOf(element);
    if (tag === "textarea" && isSecret(element)) return element.value ? [REDACTED] : [];
    if (isMaskedEditor(element)) return [REDACTED];
    if (RAW_TEXT.test(tag)) {
      return [tag === "noscript" ? withoutValues(element.textContent) : element.textContent];
    }
    const light = dom.childNodes((tag === "template" && element.content) || element);
    const shadow = dom.shadowRoot(element);
    if (!shadow) return light;
    return [
      `<template shadowrootmode="${shadow.mode}">`,
      ...dom.childNodes(shadow),
      "</template>",
      ...light,
    ];
  };
  const todo = outer ? [root] : inside(root).reverse();
  while (todo.length) {
    const node = todo.pop();
    if (typeof node === "string") out.push(node);
    else if (dom.nodeType(node) === 8) out.push(`<!--${node.data}-->`);
    else if (dom.nodeType(node) !== 1) out.push(escaped(node.data ?? "", /[&<>\xa0]/g));
    else if (!delicate.has(node) && dom.connected(node)) out.push(dom.get(node, "outerHTML"));
    else {
      const tag = dom.tagOf(node);
      const attributes = publicAttributes(node).map(
        ([name, value]) => ` ${name}="${escaped(value, /[&<>"\xa0]/g)}"`,
      );
      out.push(`<${tag}${attributes.join("")}>`);
      if (!VOID.test(tag)) todo.push(`</${tag}>`);
      for (const child of inside(node).reverse()) todo.push(child);
    }
  }
  return out.join("");
}

export const html = ({ target, nth, outer, ...part }) => {
  const matches = target ? targets.all(target) : [dom.root()].filter(Boolean);
  if (!matches[nth]) {
    throw targets.noMatch({ selector: "html", ...target, nth }, { matched: matches.length });
  }
  return { ...partOf(markup(matches[nth], outer), part), matched: matches.length };
};

export const queryElements = ({ target, limit, visibleOnly }) => {
  const matches = targets.all(target);
  const elements = [];
  let more = false;
  for (const [index, element] of matches.entries()) {
    if (visibleOnly && !isVisible(element)) continue;
    if ((more = elements.length === limit)) break;
    elements.push({ index, ...describe(element, target.verbose) });
  }
  return { total: matches.length, elements, more };
};

export const links = ({ query, unique, limit }) => {
  const all = dom.query("a[href]");
  const wanted = fold(query ?? "");
  const textOf = (link) => oneLine(readableText(link, 1000)) || accessibleName(link, "link");
  const holds = (link) => [hrefOf(link), textOf(link)].some((t) => fold(t).includes(wanted));
  const matched = wanted ? all.filter(holds) : all;
  const seen = new Set();
  const isNew = (link) => seen.size < seen.add(`${hrefOf(link)} ${textOf(link)}`).size;
  const kept = unique ? matched.filter(isNew) : matched;
  return {
    total: all.length,
    matched: matched.length,
    collapsed: matched.length - kept.length,
    links: kept.slice(0, limit).map((link) => ({
      text: truncate(textOf(link), 200),
      href: truncate(hrefOf(link), 2000),
      visible: isVisible(link),
    })),
  };
};

export const pageInfo = () => {
  const found = dom.query("a,form,input,select,textarea,button,[role=button],iframe,h1,h2,h3");
  const those = (css) => found.filter((element) => dom.matches(element, css));
  const meta = (css) => dom.call(document, "querySelector", `meta[${css}]`)?.content;
  const description = meta('name="description" i') || meta('property="og:description"');
  const headings = those("h1,h2,h3").filter((heading) => heading.checkVisibility());
  const resources = {};
  for (const { initiatorType: kind } of performance.getEntriesByType("resource")) {
    resources[kind] = (resources[kind] ?? 0) + 1;
  }
  const scroller = dom.get(document, "scrollingElement");
  return {
    description: description ? truncate(description, 1000) : null,
    headings: headings.slice(0, MOST_HEADINGS).map((heading) => ({
      level: heading.localName,
      text: truncate(oneLine(readableText(heading, 300)), 150),
    })),
    omittedHeadings: Math.max(0, headings.length - MOST_HEADINGS) || null,
    counts: {
      links: those("a[href]").length,
      forms: those("form").length,
      inputs: those("input,select,textarea").length,
      buttons: those("button,[role=button],[type=submit],[type=button]").length,
      iframes: those("iframe").length,
    },
    textLength: dom.body() ? readableText(dom.body()).length : 0,
    visibility: dom.get(document, "visibilityState"),
    viewport: { w: innerWidth, h: innerHeight },
    scroll: {
      x: Math.round(scrollX),
      y: Math.round(scrollY),
      pageWidth: scroller?.scrollWidth ?? 0,
      pageHeight: scroller?.scrollHeight ?? 0,
    },
    resources,
  };
};
