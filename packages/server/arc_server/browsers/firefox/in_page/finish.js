/**
 * Runs a call of page_js. Firefox would read its reply before the steps of an action have run.
 * @param {"reads" | "acts" | "scripted"} kind going back or reloading counts as a read
 * @param {() => string | string[]} call
 * @returns {Promise<[?string, string]>} the envelope, or null if nothing may run; and the document
 */
export default async function (kind, call) {
  const sandbox = /** @type {any} */ (globalThis);
  const shows = Reflect.get(Document.prototype, "documentURI", document);
  // An agent may read why a page failed, but not press "Accept the risk".
  const ofFirefox = /^(about:(?!blank|srcdoc)|moz-extension:|view-source:)/.test(shows);
  if (ofFirefox && !(kind === "reads" && /^about:(\w+error|blocked)/.test(shows))) {
    return [null, shows];
  }

  // The PDF viewer has an origin of its own and may fetch nothing, but it holds the file.
  if (origin === "resource://pdf.js") {
    sandbox.fetch = async () => {
      const viewer = () => sandbox.window.wrappedJSObject.PDFViewerApplication?.pdfLoadingTask;
      while (!viewer()) await new Promise((resolve) => setTimeout(resolve, 50));
      return new Response(new Blob([await viewer().getData()]));
    };
  }

  // In the page, and in other browsers' isolated worlds, an element's id is a global.
  if (kind === "scripted") {
    const find = (/** @type {string} */ id) => Document.prototype.getElementById.call(document, id);
    for (const element of Document.prototype.querySelectorAll.call(document, "[id]")) {
      const id = String(Element.prototype.getAttribute.call(element, "id"));
      /** @param {unknown} value */
      const set = (value) => Object.defineProperty(sandbox, id, { value, writable: true });
      const named = { get: () => find(id) ?? undefined, set, configurable: true };
      if (!(id in sandbox)) Object.defineProperty(sandbox, id, named);
    }
  }

  const reply = call();
  if (typeof reply === "string") return [reply, shows];
  while (Object.getOwnPropertyDescriptor(reply, 0)?.get) await null;
  return [reply[0], shows];
}
