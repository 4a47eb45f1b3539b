// Arc's own `goBack` does nothing on a background tab; the page's history works there.

/** @returns {number} */
lib.ops.historyLength = () => history.length;

/** @param {{delta: number}} args */
lib.ops.traverse = ({ delta }) => {
  lib.markLeaving();
  history.go(delta);
};

// For a browser that has no command for it.
lib.ops.reload = () => {
  lib.markLeaving();
  location.reload();
};
