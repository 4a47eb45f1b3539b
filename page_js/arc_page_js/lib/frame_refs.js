// The refs of frames of other origins. Such a frame numbers its elements for itself, and the top
// document alone gives out the numbers that an agent sees, so that no two frames can share one.

/** @typedef {{path: string[], document: string, numbers: Map<number, number>}} Adopted */

/** By path. `numbers` leads from the frame's own to the tab's. @type {Map<string, Adopted>} */
const byPath = new Map();
/** @type {Map<number, {frame: Adopted, inner: number}>} */
const byNumber = new Map();

/** @param {Adopted} frame */
function forget(frame) {
  for (const number of frame.numbers.values()) byNumber.delete(number);
  byPath.delete(frame.path.join());
}

/** @param {number} number @returns {?{path: string[], document: string, inner: number}} */
lib.adoptedRef = (number) => {
  const { frame, inner } = byNumber.get(number) ?? {};
  return frame ? { path: frame.path, document: frame.document, inner } : null;
};

/**
 * @param {object} args
 * @param {Array<{path: string[], document: string, refs: number[]}>} args.frames
 * @param {Numbering} args.numbering
 * @returns {{numbers: number[][], numbering: Numbering}}
 */
lib.ops.adoptRefs = ({ frames, numbering }) => {
  const { floor } = lib.refs.issue([], numbering).numbering;
  for (const frame of byPath.values()) if (!lib.frames.owner(frame.path[0])) forget(frame);
  const numbers = frames.map(({ path, document, refs }) => {
    const known = byPath.get(path.join());
    if (known && known.document !== document) forget(known);
    const frame = byPath.get(path.join()) ?? { path, document, numbers: new Map() };
    byPath.set(path.join(), frame);
    return refs.map((inner) => {
      if (!(frame.numbers.get(inner) >= floor)) frame.numbers.set(inner, lib.refs.take());
      byNumber.set(frame.numbers.get(inner), { frame, inner });
      return frame.numbers.get(inner);
    });
  });
  return { numbers, numbering: lib.refs.numbering(floor) };
};

/** The frame has navigated, so its refs are stale. @param {{document: string}} args */
lib.ops.forgetFrame = ({ document }) => {
  for (const frame of byPath.values()) if (frame.document === document) forget(frame);
};
