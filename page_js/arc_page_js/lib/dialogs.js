// A dialog's `close` event waits for an animation frame, which a hidden tab never has.

/** How many `close` events the browser still has queued for each. @type {WeakMap<Node, number>} */
const owed = new WeakMap();

const observer = new MutationObserver((records) => {
  for (const dialog of new Set(records.map((record) => record.target))) {
    if (dialog.open || !document.hidden) continue;
    owed.set(dialog, owed.get(dialog) + 1);
    lib.notify(dialog, "close", false);
  }
});

/** Keeps the page from hearing it again when the tab is shown. @param {Event} event */
function once(event) {
  if (!event.isTrusted || !owed.get(event.target)) return;
  owed.set(event.target, owed.get(event.target) - 1);
  event.stopImmediatePropagation();
}

/** @param {Element} element about to get input, which may close the dialog around it */
lib.watchDialog = (element) => {
  const dialog = lib.dom.closest(element, "dialog");
  if (!dialog || owed.has(dialog)) return;
  owed.set(dialog, 0);
  dialog.addEventListener("close", once, true);
  observer.observe(dialog, { attributeFilter: ["open"] });
};
