/** Import an export that was edited elsewhere: list its changes, and apply the chosen ones. */

import { api, errorMessage } from "../../api.js";
import { button, byId, fill, make } from "../../dom.js";
import { count, pluralize } from "../../format.js";
import { randomId } from "../state/outbox.js";
import { input, openForm } from "./form-dialog.js";

/** @typedef {{position: number, column: string, before: string, after: string, conflict: boolean, edit: Edit}} Difference */
/** @typedef {{changes: Difference[], uncertain: Difference[], ignored: {column: string, reason: string}[]}} Comparison */

const PAGE_SIZE = 500;
const ADVICE = {
  plain: " in the file. Untick any that you do not want.",
  conflicts: " changed both in the file and in the sheet. Tick those where the file should win.",
  uncertain:
    ". An emptied cell, or an old value in a file that does not record what was exported, may not be meant as a change. Tick those that you want.",
};

/** @param {State} state */
export function importChanges({ store, outbox, editing }) {
  /** @type {Set<Difference>} */
  let chosen = new Set();
  /** @param {HTMLFormElement} form */
  const compare = async (form) => {
    // A late response for an earlier file must not replace this one's.
    const selection = new Set();
    chosen = selection;
    fill(byId("differences"), "Reading the file…");
    await outbox.flush();
    const parts = await api(`${store.path}differences/`, new FormData(form)).then(
      (comparison) => describe(comparison, selection),
      (error) => [make("p", { className: "notice error" }, errorMessage(error))],
    );
    if (chosen === selection) fill(byId("differences"), ...parts);
  };
  /** @param {HTMLFormElement} form */
  const prepare = (form) => {
    fill(byId("differences"));
    const file = input(form, "file");
    file.onchange = () => file.value && compare(form);
    // Otherwise choosing the same file again, after fixing it, would do nothing.
    file.onclick = () => {
      file.value = "";
    };
  };
  openForm("bring-back-dialog", prepare, async () => {
    if (!chosen.size) throw new Error("No change is ticked, so there is nothing to apply.");
    const byRow = Map.groupBy(chosen, (change) => change.position);
    await editing.editInBulk([...byRow.keys()], (row) =>
      (byRow.get(row.position) ?? []).map(({ edit }) =>
        "comment" in edit ? { ...edit, comment_id: randomId() } : edit,
      ),
    );
  });
}

/** @param {Comparison} comparison @param {Set<Difference>} chosen kept in step with the checkboxes */
function describe({ changes, uncertain, ignored }, chosen) {
  const conflicts = changes.filter((change) => change.conflict);
  const plain = changes.filter((change) => !change.conflict);
  for (const change of plain) chosen.add(change);
  return [
    !changes.length && !uncertain.length && "The file changes nothing.",
    section(plain, chosen, "change", ADVICE.plain),
    section(conflicts, chosen, "cell", ADVICE.conflicts),
    section(uncertain, chosen, "other difference", ADVICE.uncertain),
    ignored.length > 0 && ignoredColumns(ignored),
  ];
}

/** @param {Difference[]} changes @param {Set<Difference>} chosen @param {string} noun @param {string} advice */
function section(changes, chosen, noun, advice) {
  if (!changes.length) return null;
  const all = make("input", { type: "checkbox", ariaLabel: `Apply every ${noun}` });
  const body = make("tbody");
  /** @type {HTMLInputElement[]} */
  const boxes = [];
  /** @param {Difference[]} some @param {boolean} checked */
  const choose = (some, checked) => {
    for (const change of some) chosen[checked ? "add" : "delete"](change);
    for (const [index, box] of boxes.entries()) box.checked = chosen.has(changes[index]);
    all.checked = changes.every((change) => chosen.has(change));
    all.indeterminate = !all.checked && changes.some((change) => chosen.has(change));
  };
  const showMore = () => {
    for (const change of changes.slice(boxes.length, boxes.length + PAGE_SIZE)) {
      const { position, column, before, after } = change;
      const ariaLabel = `Apply ${column} on row ${position + 1}`;
      const box = make("input", { type: "checkbox", ariaLabel });
      box.onchange = () => choose([change], box.checked);
      boxes.push(box);
      body.append(tableRow("td", [box, position + 1, column, before, after]));
    }
    more.hidden = boxes.length === changes.length;
    more.textContent = `Show more (${count(changes.length - boxes.length)} left)`;
    choose([], false);
  };
  const more = button("link", showMore);
  all.onchange = () => choose(changes, all.checked);
  showMore();
  const head = make("thead", {}, tableRow("th", [all, "Row", "Column", "Now", "In the file"]));
  const summary = make("p", {}, make("b", {}, pluralize(changes.length, noun)), advice);
  return make("div", {}, summary, make("table", { className: "changes" }, head, body), more);
}

/** @param {"th" | "td"} tag @param {Child[]} cells */
const tableRow = (tag, cells) =>
  make("tr", {}, ...cells.map((cell) => make(tag, {}, make("bdi", {}, cell))));

/** @param {Comparison["ignored"]} ignored */
function ignoredColumns(ignored) {
  const lines = [...Map.groupBy(ignored, ({ reason }) => reason)].map(([reason, columns]) =>
    make("li", {}, make("b", {}, columns.map(({ column }) => column).join(", ")), `: ${reason}`),
  );
  return make("div", {}, "These columns are ignored:", make("ul", {}, ...lines));
}
