// Runs among the page's own scripts in the agent's tabs, and makes a popup open as a tab. A popup
// is always its window's selected tab, so each real click in it would take the user's keys.
(() => {
  const KEPT = /^(noopener|noreferrer|attributionsrc)\b/i;
  const features = (asked) => {
    const kept = String(asked ?? "").split(/[\s,]+/).filter((each) => KEPT.test(each));
    return kept.join();
  };
  window.open = new Proxy(window.open, {
    apply(open, self, [url, target, asked]) {
      const opened = Reflect.apply(open, self, [url, target, features(asked)]);
      try {
        // Most pages call this next, which would raise the window a second time.
        if (opened?.opener === window) opened.focus = () => {};
      } catch {
        // It was open already, on another origin.
      }
      return opened;
    },
  });
})();
