/** A label audit: each answer is saved as it is given, and a number key answers and moves on. */

import { ApiError, api, errorMessage, sleep } from "../api.js";
import { byId, find, showText } from "../dom.js";
import { percent } from "../format.js";

const RETRY_MS = 2000;
const list = byId("audit");
const itemsPath = `audits/${list.dataset.audit}/items/`;
const items = [...list.querySelectorAll("fieldset")];
/** Items whose answer on the page is not the stored one. @type {Set<HTMLFieldSetElement>} */
const unsaved = new Set();
let saving = Promise.resolve();

/** @param {HTMLFieldSetElement} item */
function answerOf(item) {
  const verdict = find("[type=radio]:checked", HTMLInputElement, item).value;
  const [label, why] = ["corrected_label", "why"].map(
    (name) => find(`[name=${name}]`, HTMLInputElement, item).value,
  );
  return { verdict, why, corrected_label: verdict === "mislabeled" ? label : null };
}

/** Answers are sent one at a time, so that they arrive in order. @param {HTMLFieldSetElement} item */
function save(item, new_class = false) {
  unsaved.add(item);
  saving = saving.then(() => send(item, new_class));
}

/** @param {HTMLFieldSetElement} item @param {boolean} new_class */
async function send(item, new_class) {
  if (!unsaved.has(item)) return;
  const answer = answerOf(item);
  const errorBox = find(".error", HTMLElement, item);
  try {
    const position = Number(item.dataset.position);
    showProgress(await api(itemsPath, { position, new_class, ...answer }));
    if (JSON.stringify(answer) === JSON.stringify(answerOf(item))) unsaved.delete(item);
    errorBox.hidden = true;
    if (!unsaved.size) byId("unfinished").hidden = true;
  } catch (error) {
    const permanent = error instanceof ApiError && error.permanent;
    find("span", HTMLElement, errorBox).textContent =
      `Not saved: ${errorMessage(error)}${permanent ? "" : " Trying again…"}`;
    find("button", HTMLElement, errorBox).hidden = !(permanent && error.status === 409);
    if (errorBox.hidden || permanent) item.scrollIntoView({ block: "nearest" });
    errorBox.hidden = false;
    if (!permanent) sleep(RETRY_MS).then(() => unsaved.has(item) && save(item, new_class));
  }
}

/** @param {{answered: number, wrong_share: Estimate | null}} audit */
function showProgress({ answered, wrong_share: wrong }) {
  byId("answered").textContent = `${answered}`;
  if (wrong)
    byId("wrong-share").textContent =
      `${percent(wrong.value)} of the labels are wrong (${percent(wrong.low)}–${percent(wrong.high)}).`;
}

/** @param {HTMLElement | undefined} item */
function goTo(item) {
  item?.focus({ preventScroll: true });
  item?.scrollIntoView({ block: "center" });
}

list.addEventListener("change", ({ target }) => {
  const item = target instanceof Element && target.closest("fieldset");
  if (item) save(item);
});

list.addEventListener("click", ({ target }) => {
  const item = target instanceof HTMLButtonElement && target.closest("fieldset");
  if (item) save(item, true);
});

list.addEventListener("keydown", (event) => {
  const item = event.target instanceof Element && event.target.closest("fieldset");
  if (!item || event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (event.target instanceof HTMLButtonElement) return;
  const next = items[items.indexOf(item) + 1] ?? item;
  if (event.key === "Enter") return goTo(next);
  const digit = /^(?:Digit|Numpad)([1-4])$/.exec(event.code);
  if (!digit || event.repeat || item.querySelector(".correction :focus")) return;
  event.preventDefault();
  const radios = [...item.querySelectorAll("input")].filter(({ type }) => type === "radio");
  const choice = radios[Number(digit[1]) - 1];
  choice.click();
  const label = find("[name=corrected_label]", HTMLInputElement, item);
  // With two classes, the placeholder is the right label.
  if (choice.value === "mislabeled" && !label.placeholder) label.focus();
  else goTo(next);
});

// Applying makes the stored answers final, so they must be the ones on the page.
const applyForm = find("#apply", HTMLFormElement);
applyForm.addEventListener("submit", async (event) => {
  if (!unsaved.size) return;
  event.preventDefault();
  await saving;
  const numbers = items.flatMap((item, index) => (unsaved.has(item) ? index + 1 : []));
  // A form cannot be sent again from within its own submit event.
  if (!numbers.length) return setTimeout(() => applyForm.requestSubmit(event.submitter));
  const examples = numbers.length > 1 ? "examples" : "example";
  showText(byId("unfinished"), `Not saved yet: ${examples} ${numbers.join(", ")}.`);
});

window.addEventListener("beforeunload", (event) => unsaved.size && event.preventDefault());

items.find((item) => !item.querySelector(":checked"))?.focus();
