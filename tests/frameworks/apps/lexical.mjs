import { registerRichText } from "@lexical/rich-text";
import { $createParagraphNode, $createTextNode, $getRoot, createEditor } from "lexical";

const root = document.querySelector("main");
root.contentEditable = true;
const editor = createEditor({ onError: reportError });
editor.setRootElement(root);
registerRichText(editor);
const paragraph = (text) => $createParagraphNode().append($createTextNode(text));
editor.update(() => $getRoot().append(...["Old", "draft"].map(paragraph)));

document.querySelector("#post").onclick = () => {
  const lines = editor.read(() => $getRoot().getChildren().map((line) => line.getTextContent()));
  document.title = JSON.stringify(lines.join("\n"));
};
