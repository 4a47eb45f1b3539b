/**
 * Tells a user who looks at the placeholder what its window is for.
 * @returns {boolean} false until the placeholder has loaded
 */
export default function () {
  if (location.protocol !== "chrome-error:" || document.readyState === "loading") return false;
  document.title = "Agent window";
  document.body.textContent = "Agents work in this window. Their tabs open behind this one, " +
    "so that they never take your focus. Look at any of them, or minimize the window again.";
  return true;
}
