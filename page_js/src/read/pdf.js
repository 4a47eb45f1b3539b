// The bytes of the PDF that this document shows. Arc awaits no promise, so they are polled for.

/** Arc's answer to one script is limited to 16 MiB. */
const PART = 3 * 2 ** 20;

/** @type {{state: "fetching"|"fetched"|"failed"|"too_large", size?: number, base64?: string}} */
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
  const [file, encoder] = [new Blob(parts), new FileReader()];
  await new Promise((resolve) => ((encoder.onloadend = resolve), encoder.readAsDataURL(file)));
  return { state: "fetched", size: file.size, base64: String(encoder.result).split(",")[1] };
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

/** @param {{offset: number}} args in bytes, and a multiple of three as each part is */
export function fetchedPdf({ offset }) {
  const { state, size = 0, base64 = "" } = latest;
  return { state, size, base64: base64.slice((offset / 3) * 4, ((offset + PART) / 3) * 4) };
}
