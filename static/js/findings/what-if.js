/** Findings: the joint ceiling of the ticked categories, and days of effort. */

import { api, errorMessage } from "../api.js";
import { byId, fill, make } from "../dom.js";
import { count, percent, points } from "../format.js";

/** @type {Set<string>} kept here, since the page's content is replaced when the report changes */
const ticked = new Set();
let latestRequest = 0;

const boxes = () => [...document.querySelectorAll("input")].filter((box) => box.dataset.whatIf);

async function showJointCeiling() {
  for (const box of boxes()) box.checked = ticked.has(box.dataset.whatIf ?? "");
  const chosen = boxes().filter((box) => box.checked);
  const request = ++latestRequest;
  if (!chosen.length) return fill(byId("what-if"), "No category is ticked.");
  const query = chosen.map((box) => `category=${box.dataset.whatIf}`).join("&");
  const joint = await api(`sheets/${byId("live").dataset.sheet}/what-if/?${query}`);
  const names = chosen.map((box) => box.dataset.name ?? "");
  if (request === latestRequest) fill(byId("what-if"), ...sentence(names, joint));
}

/** @param {string[]} names @param {any} joint */
function sentence(names, joint) {
  const { share: part, ceiling, error_at_best, naive_sum, overlap, tagged, checked } = joint;
  if (!part) return ["No row has been checked for all of these yet."];
  const solving = ["Solving ", make("b", {}, new Intl.ListFormat("en").format(names))];
  const rows = `${count(tagged)} of ${count(checked)} ${joint.by_rule ? "eyeball" : "sampled"} errors`;
  const portion = make("b", {}, percent(part.value));
  if (!ceiling) return [...solving, " would remove at most ", portion, ` of the errors: ${rows}.`];
  return [
    ...solving,
    " removes at most ",
    make("b", {}, `${points(ceiling.value)} points`),
    ` (${points(ceiling.low)}–${points(ceiling.high)})`,
    overlap
      ? `, not ${points(naive_sum)}: they cover ${rows}, and overlap on ${count(overlap)}.`
      : `: ${rows}.`,
    ` Error would be ${points(error_at_best.value)}% at best.`,
    part.value === tagged / checked ? "" : " The points count rules on all of eyeball.",
  ];
}

/** @param {unknown} error */
const showError = (error) => fill(byId("what-if"), errorMessage(error));

document.addEventListener("change", ({ target }) => {
  if (!(target instanceof HTMLInputElement)) return;
  const { whatIf, effort } = target.dataset;
  if (whatIf) {
    ticked[target.checked ? "add" : "delete"](whatIf);
    showJointCeiling().catch(showError);
  } else if (effort) {
    target.setCustomValidity("");
    api(`categories/${effort}/`, { effort_days: target.value || null }, "PATCH").catch((error) => {
      target.setCustomValidity(errorMessage(error));
      target.reportValidity();
    });
  }
});
document.addEventListener("keydown", ({ key, target }) => {
  if (key === "Enter" && target instanceof HTMLInputElement && target.dataset.effort) target.blur();
});
document.addEventListener(
  "report-changed",
  () => ticked.size && showJointCeiling().catch(showError),
);
