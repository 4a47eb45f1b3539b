/** @returns {boolean} */
export default function () {
  return document.hasFocus();
}
