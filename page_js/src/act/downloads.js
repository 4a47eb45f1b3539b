// The files that links of this document have asked to save. With no driver, no more is known.

const KEPT_MS = 10_000;
const MOST = 20;
const LONGEST = 500;

/** @type {NavigateEvent[]} */
let asked = [];

globalThis.navigation?.addEventListener?.("navigate", (event) => {
  if (typeof event.downloadRequest === "string") asked = [...asked.slice(-MOST), event];
});

/** Each is told again in later answers, since an answer may be lost. `at` tells them apart. */
export function downloadsAsked() {
  const now = performance.now();
  asked = asked.filter(({ timeStamp }) => now - timeStamp < KEPT_MS);
  const told = asked
    .filter((event) => !event.defaultPrevented)
    .map(({ downloadRequest, destination, timeStamp }) => ({
      name: String(downloadRequest).slice(0, LONGEST),
      url: destination.url.slice(0, LONGEST),
      at: performance.timeOrigin + timeStamp,
      agoMs: now - timeStamp,
    }));
  return told.length ? told : undefined;
}
