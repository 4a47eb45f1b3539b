import CodeMirror from "codemirror5";
import "codemirror5/addon/edit/closebrackets.js";
import "codemirror5/lib/codemirror.css";
import "codemirror5/mode/python/python.js";

window.startEditor = (parent, value, options) => {
  const habits = { mode: "python", lineNumbers: true, autoCloseBrackets: true };
  const editor = CodeMirror(parent, { value, screenReaderLabel: "Source", ...habits, ...options });
  return () => editor.getValue();
};
