/** A label audit: each answer is saved as it is given, and a number key answers and moves on. */

import { ApiError, api, messageOf, pause } from "./api.js";
import { byId, find } from "./dom.js";
import { share } from "./format.js";

const RETRY_MS = 2000;
const list = byId("audit");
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

/** One at a time, so that answers arrive in order. @param {HTMLFieldSetElement} item */
function save(item, new_class = false) {
  unsaved.add(item);
  saving = saving.then(() => send(item, new_class));
}

/** @param {HTMLFieldSetElement} item @param {boolean} new_class */
async function send(item, new_class) {
  if (!unsaved.has(item)) return;
  const answer = answerOf(item);
  const refusal = find(".error", HTMLElement, item);
  try {
    const position = Number(item.dataset.position);
    showProgress(
      await api(`audits/${list.dataset.audit}/items/`, { position, new_class, ...answer }),
    );
    if (JSON.stringify(answer) === JSON.stringify(answerOf(item))) unsaved.delete(item);
    refusal.hidden = true;
    if (!unsaved.size) byId("unfinished").hidden = true;
  } catch (error) {
    const final = error instanceof ApiError && error.final;
    find("span", HTMLElement, refusal).textContent =
      `Not saved: ${messageOf(error)}${final ? "" : " Trying again…"}`;
    find("button", HTMLElement, refusal).hidden = !(final && error.status === 409);
    if (refusal.hidden || final) item.scrollIntoView({ block: "nearest" });
    refusal.hidden = false;
    if (!final) pause(RETRY_MS).then(() => unsaved.has(item) && save(item, new_class));
  }
}

/** @param {{answered: number, wrong_share: {value: number, low: number, high: number} | null}} audit */
function showProgress({ answered, wrong_share: wrong }) {
  byId("answered").textContent = `${answered}`;
  if (wrong)
    byId("wrong-share").textContent =
      `${share(wrong.value)} of the labels are wrong (${share(wrong.low)}–${share(wrong.high)}).`;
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
  const choice = /** @type {HTMLInputElement} */ (
    item.querySelectorAll("[type=radio]")[Number(digit[1]) - 1]
  );
  choice.click();
  const label = find("[name=corrected_label]", HTMLInputElement, item);
  // With two classes, the placeholder is the right label.
  if (choice.value === "mislabeled" && !label.placeholder) label.focus();
  else goTo(next);
});

// Applying makes the stored answers final, so they must be the ones on the page.
const applying = find("#apply", HTMLFormElement);
applying.addEventListener("submit", async (event) => {
  if (!unsaved.size) return;
  event.preventDefault();
  await saving;
  const numbers = items.flatMap((item, index) => (unsaved.has(item) ? index + 1 : []));
  // A form cannot be sent again from within its own submit event.
  if (!numbers.length) return setTimeout(() => applying.requestSubmit(event.submitter));
  Object.assign(byId("unfinished"), {
    textContent: `Not saved yet: example${numbers.length > 1 ? "s" : ""} ${numbers.join(", ")}.`,
    hidden: false,
  });
});

window.addEventListener("beforeunload", (event) => unsaved.size && event.preventDefault());

items.find((item) => !item.querySelector(":checked"))?.focus();
