import { baseKeymap } from "prosemirror-commands";
import { keymap } from "prosemirror-keymap";
import { schema } from "prosemirror-schema-basic";
import { EditorState } from "prosemirror-state";
import { EditorView } from "prosemirror-view";

const paragraph = (text) => schema.node("paragraph", null, schema.text(text));
const doc = schema.node("doc", null, ["Old", "draft"].map(paragraph));
const state = EditorState.create({ doc, plugins: [keymap(baseKeymap)] });
const view = new EditorView(document.querySelector("main"), { state });

document.querySelector("#post").onclick = () => {
  const model = view.state.doc;
  document.title = JSON.stringify(model.textBetween(0, model.content.size, "\n", "\n"));
};
