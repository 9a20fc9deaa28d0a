// The two ways in which the page interrupts: a notice along the top, and a question to confirm.

import { byId, element, partsOf, write } from "./dom.js";

const notice = partsOf(byId("notice"));
const question = partsOf(byId("confirm"));

notice.dismiss.onclick = clearNotices;

/** Show a sentence, under any that are already there, until it is dismissed or cleared. */
export function notify(text) {
  const shown = [...notice.messages.children].map((line) => line.textContent);
  notice.root.hidden = false;
  if (!shown.includes(text)) notice.messages.append(element("p", text));
}

export function clearNotices() {
  notice.root.hidden = true;
  notice.messages.replaceChildren();
}

/** Ask before something that cannot be undone, and call `act` if the answer is `yes`. */
export function confirmFirst({ title, detail, yes, no }, act) {
  for (const [part, text] of Object.entries({ title, detail, yes, no }))
    write(question[part], text);
  question.no.onclick = () => question.root.close();
  question.yes.onclick = (event) => {
    if (event.detail > 1) return; // the second half of a double click that opened the question
    question.root.close();
    act();
  };
  question.root.showModal();
}
