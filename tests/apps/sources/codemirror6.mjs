import { python } from "@codemirror/lang-python";
import { EditorState } from "@codemirror/state";
import { basicSetup, EditorView } from "codemirror";

window.startEditor = (parent, doc, { readOnly = false }) => {
  const extensions = [
    basicSetup,
    python(),
    EditorState.readOnly.of(readOnly),
    EditorView.contentAttributes.of({ "aria-label": "Source" }),
    EditorView.theme({ "&": { height: "100%" } }),
  ];
  const view = new EditorView({ parent, doc, extensions });
  return () => view.state.doc.toString();
};
