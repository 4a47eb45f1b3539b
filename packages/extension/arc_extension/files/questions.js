// What servers ask the user: whether an agent may use a site that is not on its allowed list.
// The popup shows the open questions, and is the only sender of an answer.

/** @typedef {{id: string, agent: string, origin: string, tool: string}} Question */

export class Questions {
  /** @type {Map<string, {question: Question, asker: object, settle: (answer: ?string) => void}>} */
  #open = new Map();

  constructor() {
    this.#publish();
    chrome.runtime.onMessage.addListener(({ question, answer }, { url }) => {
      if (url === chrome.runtime.getURL("popup.html")) this.#close(question, answer);
    });
  }

  get waiting() {
    return this.#open.size > 0;
  }

  /** @param {object} asker @param {Question} question @returns {Promise<?string>} */
  ask(asker, question) {
    return new Promise((settle) => {
      this.#open.set(question.id, { question, asker, settle });
      this.#publish();
    });
  }

  /** @param {object} asker @param {string} [id] left out, all of that server's */
  withdraw(asker, id) {
    for (const [key, open] of this.#open) {
      if (open.asker === asker && (id ?? key) === key) this.#close(key, null);
    }
  }

  /** @param {string} id @param {?string} answer */
  #close(id, answer) {
    this.#open.get(id)?.settle(answer);
    if (this.#open.delete(id)) this.#publish();
  }

  #publish() {
    const questions = [...this.#open.values()].map(({ question }) => question);
    chrome.storage.session.set({ questions });
  }
}
