// The bytes of the PDF that this document shows. Arc awaits no promise, so they are polled for.

/** Arc's answer to one script is limited to 16 MiB. */
const PART = 3 * 2 ** 20;
const ARGUMENTS_AT_ONCE = 2 ** 15;

/** @type {{state: "fetching" | "fetched" | "failed" | "too_large", bytes?: Uint8Array}} */
let latest = { state: "failed" };

/** @returns {boolean} */
export const showsPdf = () =>
  /^(application|text)\/(x-)?pdf$/.test(Reflect.get(Document.prototype, "contentType", document));

/** @param {number} most @returns {Promise<typeof latest>} */
async function fetched(most) {
  // No redirect may lead to another site, which the guardrails have not judged.
  const answer = await fetch(location.href, { cache: "force-cache", mode: "same-origin" });
  const reader = answer.body?.getReader();
  /** @param {"failed" | "too_large"} state */
  const stop = (state) => (reader?.cancel(), { state });
  if (!reader || !answer.ok || /html/.test(answer.headers.get("content-type") ?? "")) {
    return stop("failed");
  }
  if (Number(answer.headers.get("content-length")) > most) return stop("too_large");
  const parts = [];
  for (let size = 0, part; (part = (await reader.read()).value); ) {
    if ((size += part.length) > most) return stop("too_large");
    parts.push(part);
  }
  return { state: "fetched", bytes: new Uint8Array(await new Blob(parts).arrayBuffer()) };
}

/** @param {{most: number}} args */
export function fetchPdf({ most }) {
  if (!showsPdf() || latest.state === "fetching") return;
  latest = { state: "fetching" };
  fetched(most).then(
    (outcome) => (latest = outcome),
    () => (latest = { state: "failed" }),
  );
}

/** @param {{offset: number}} args */
export function fetchedPdf({ offset }) {
  const { state, bytes = new Uint8Array() } = latest;
  const part = bytes.subarray(offset, offset + PART);
  let binary = "";
  for (let at = 0; at < part.length; at += ARGUMENTS_AT_ONCE) {
    binary += Reflect.apply(String.fromCharCode, null, part.subarray(at, at + ARGUMENTS_AT_ONCE));
  }
  return { state, size: bytes.length, base64: btoa(binary) };
}
