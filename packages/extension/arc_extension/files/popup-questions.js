// The popup's part for a server's question. It shows one at a time, the oldest first.

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

async function show() {
  const stored = await chrome.storage.session.get({ questions: [] });
  const [question] = /** @type {import("./questions.js").Question[]} */ (stored.questions);
  byId("question").hidden = !question;
  if (!question) return;
  byId("question-origin").textContent = question.origin;
  byId("question-asker").textContent =
    `“${question.agent}” asks, for ${question.tool}. This site is not on its allowed list.`;
  for (const button of byId("question").querySelectorAll("button")) {
    const answer = { question: question.id, answer: button.value };
    button.onclick = () => chrome.runtime.sendMessage(answer);
  }
}

chrome.storage.session.onChanged.addListener(({ questions }) => questions && show());
show();
