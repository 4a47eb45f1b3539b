import { html, LitElement } from "lit";
import { live } from "lit/directives/live.js";

class OrderForm extends LitElement {
  state = { name: "Old", code: "", size: "s", gift: false, note: "" };

  set(changes) {
    Object.assign(this.state, changes);
    this.requestUpdate();
  }

  save(event) {
    event.preventDefault();
    document.title = JSON.stringify(this.state);
  }

  render() {
    const { name, code, gift } = this.state;
    const keep = ({ target }) => this.set({ [target.id]: target.value });
    const shout = ({ target }) => this.set({ code: target.value.toUpperCase() });
    const tick = ({ target }) => this.set({ gift: target.checked });
    return html`<form @submit=${this.save}>
      <input id="name" .value=${live(name)} @input=${keep} />
      <input id="code" .value=${live(code)} @input=${shout} />
      <input id="fixed" .value=${live("Fixed")} @input=${() => this.set({})} />
      <select id="size" @change=${keep}><option>s</option><option>l</option></select>
      <label><input id="gift" type="checkbox" .checked=${gift} @change=${tick} />Wrap it</label>
      <textarea id="note" @blur=${keep}></textarea>
      <button ?disabled=${!code}>Save</button>
    </form>`;
  }
}

customElements.define("order-form", OrderForm);
document.querySelector("main").append(new OrderForm());
