import { createApp, reactive, ref } from "vue/dist/vue.esm-bundler.js";

createApp({
  setup() {
    const state = reactive({ name: "Old", code: "", size: "s", gift: false, note: "" });
    return { state, draws: ref(0), save: () => (document.title = JSON.stringify(state)) };
  },
  template: `<form @submit.prevent="save" :data-draws="draws">
    <input id="name" v-model="state.name">
    <input id="code" :value="state.code" @input="state.code = $event.target.value.toUpperCase()">
    <input id="fixed" :value="'Fixed'" @input="draws++">
    <select id="size" v-model="state.size"><option>s</option><option>l</option></select>
    <label><input id="gift" type="checkbox" v-model="state.gift">Wrap it</label>
    <textarea id="note" v-model.lazy="state.note"></textarea>
    <button :disabled="!state.code">Save</button>
  </form>`,
}).mount("main");
