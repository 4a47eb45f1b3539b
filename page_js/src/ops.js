// The operations that Python may call, by name. Each takes the call's arguments and returns JSON.

import {
  enterText,
  fill,
  pressKey,
  selectOption,
  setField,
  submitFields,
  type,
} from "./act/actions.js";
import { removeBanner, showBanner } from "./act/banner.js";
import { click, clickPoint, hover } from "./act/clicking.js";
import { alerts } from "./act/announcements.js";
import { collect, collectMore } from "./act/collecting.js";
import { frameHasFocus, placeFrame, throughFrame } from "./act/frames.js";
import { leaveFor } from "./act/links.js";
import { admitScript, legibleText, secretField } from "./act/named_secrets.js";
import { historyLength, reload, stay, traverse } from "./act/navigation.js";
import { runScript, scriptOutcome } from "./act/scripts.js";
import { scroll } from "./act/scrolling.js";
import { selectText } from "./act/selecting.js";
import { openedFrom, quiet, startWatching } from "./act/settling.js";
import { resume, staged } from "./act/stages.js";
import { aimAtElement, aimAtPoint, chooseElement, } from "./act/trusted_input.js";
import { askWitness, markTab } from "./act/witness.js";
import {
  addUploadPart,
  beginUpload,
  deliverFiles,
  dropFiles,
  markFileInput,
  stopListeningForInput,
  uploadState,
} from "./act/uploads.js";
import { outcome, ping } from "./call.js";
import { drawn } from "./dom/drawing.js";
import { guardInput } from "./dom/guardrails.js";
import { survey } from "./dom/listeners.js";
import { html, links, pageContent, pageInfo, queryElements } from "./read/content.js";
import { captureRead, captureStart, networkEntries } from "./read/logs.js";
import { fetchedPdf, fetchPdf } from "./read/pdf.js";
import { prose } from "./read/reading.js";
import { readRecords } from "./read/records.js";
import { beginScreenshot, endScreenshot, frameElement, viewport } from "./read/screenshots.js";
import { listFrames, snapshot } from "./read/snapshot.js";
import { activity, selectorPresence, textPresence } from "./read/waiting.js";

/** @type {import("./call.js").Operations} */
export const ops = {
  activity,
  addUploadPart,
  admitScript,
  aimAtElement,
  aimAtPoint,
  alerts,
  askWitness,
  beginScreenshot,
  beginUpload,
  captureRead,
  captureStart,
  chooseElement,
  click: staged(click),
  clickPoint: staged(clickPoint),
  collect,
  collectMore,
  deliverFiles,
  drawn,
  dropFiles: staged(dropFiles),
  endScreenshot,
  enterText: staged(enterText),
  fetchPdf,
  fetchedPdf,
  fill: staged(fill),
  frameElement,
  frameHasFocus,
  guardInput,
  historyLength,
  hover: staged(hover),
  html,
  leaveFor,
  legibleText,
  links,
  listFrames,
  markFileInput,
  markTab,
  networkEntries,
  openedFrom,
  outcome,
  pageContent,
  pageInfo,
  ping,
  placeFrame,
  pressKey: staged(pressKey),
  prose,
  queryElements,
  quiet,
  records: readRecords,
  reload,
  removeBanner,
  resume,
  runScript,
  scriptOutcome,
  scroll,
  secretField,
  selectOption,
  selectText,
  selectorPresence,
  setField: staged(setField),
  showBanner,
  snapshot,
  stay,
  stopListeningForInput,
  submitFields: staged(submitFields),
  survey,
  textPresence,
  throughFrame,
  traverse,
  type: staged(type),
  uploadState,
  viewport,
  watch: startWatching,
};
