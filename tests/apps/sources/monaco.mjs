import * as monaco from "monaco-editor";

window.startEditor = (parent, value, options) => {
  const settings = { value, language: "python", ariaLabel: "Source", ...options };
  const editor = monaco.editor.create(parent, settings);
  return () => editor.getValue();
};
