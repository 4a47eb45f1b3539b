import { createElement as h, useState } from "react";
import { createRoot } from "react-dom/client";

function Form() {
  const [state, setState] = useState({ name: "Old", code: "", size: "s", gift: false, note: "" });
  const set = (key, value) => setState((before) => ({ ...before, [key]: value }));
  const bound = (id, change = (value) => value) => ({
    id,
    value: state[id],
    onChange: ({ target }) => set(id, change(target.value)),
  });
  const onSubmit = (event) => {
    event.preventDefault();
    document.title = JSON.stringify(state);
  };
  const gift = { checked: state.gift, onChange: ({ target }) => set("gift", target.checked) };
  return h(
    "form",
    { onSubmit },
    h("input", bound("name")),
    h("input", bound("code", (value) => value.toUpperCase())),
    h("input", { ...bound("fixed"), value: "Fixed", onChange() {} }),
    h("select", bound("size"), ...["s", "l"].map((value) => h("option", { value }, value))),
    h("label", null, h("input", { id: "gift", type: "checkbox", ...gift }), "Wrap it"),
    h("textarea", { id: "note", onBlur: ({ target }) => set("note", target.value) }),
    h("button", { disabled: !state.code }, "Save"),
  );
}

createRoot(document.querySelector("main")).render(h(Form));
