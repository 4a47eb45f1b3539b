// Arc's own `goBack` does nothing on a background tab; the page's history works there.

/** @param {{delta: number}} args @returns {number} the length of the history */
lib.ops.traverse = ({ delta }) => {
  if (history.length > 1) {
    lib.markLeaving();
    history.go(delta);
  }
  return history.length;
};

// For a browser that has no command for it.
lib.ops.reload = () => {
  lib.markLeaving();
  location.reload();
};
