/** Bring back an export that was edited elsewhere: list its changes, and make the chosen ones. */

import { api, messageOf } from "../../api.js";
import { button, byId, fill, make } from "../../dom.js";
import { count, counted } from "../../format.js";
import { randomId } from "../state/outbox.js";
import { input, openForm } from "./form-dialog.js";

/** @typedef {{position: number, column: string, before: string, after: string, conflict: boolean, edit: Edit}} Difference */
/** @typedef {{changes: Difference[], uncertain: Difference[], ignored: {column: string, reason: string}[]}} Comparison */

const ROWS_AT_A_TIME = 500;

/** @param {State} state */
export function bringBack({ store, outbox, editing }) {
  /** @type {Set<Difference>} */
  let chosen = new Set();
  /** @param {HTMLFormElement} form */
  const compare = async (form) => {
    // An answer about a file chosen earlier must not replace this one's.
    const ours = new Set();
    chosen = ours;
    fill(byId("differences"), "Reading the file…");
    await outbox.drained();
    const parts = await api(`${store.path}differences/`, new FormData(form)).then(
      (comparison) => describe(comparison, ours),
      (error) => [make("p", { className: "notice error" }, messageOf(error))],
    );
    if (chosen === ours) fill(byId("differences"), ...parts);
  };
  /** @param {HTMLFormElement} form */
  const prepare = (form) => {
    fill(byId("differences"));
    const file = input(form, "file");
    file.onchange = () => file.value && compare(form);
    // Otherwise choosing the same file again, once it has been mended, would do nothing.
    file.onclick = () => {
      file.value = "";
    };
  };
  openForm("bring-back-dialog", prepare, async () => {
    if (!chosen.size) throw new Error("No change is ticked, so there is nothing to apply.");
    const byRow = Map.groupBy(chosen, (change) => change.position);
    /** @param {Row} row */
    const edits = (row) =>
      (byRow.get(row.position) ?? []).map(({ edit }) =>
        "comment" in edit ? { ...edit, comment_id: randomId() } : edit,
      );
    await editing.withRows([...byRow.keys()], (rows) => editing.edit(rows, edits, false));
  });
}

/** @param {Comparison} comparison @param {Set<Difference>} chosen kept in step with the checkboxes */
function describe({ changes, uncertain, ignored }, chosen) {
  const [conflicts, plain] = [true, false].map((is) => changes.filter((c) => c.conflict === is));
  for (const change of plain) chosen.add(change);
  return [
    !changes.length && !uncertain.length && "The file changes nothing.",
    section(plain, chosen, "change", " in the file. Untick any that you do not want."),
    section(
      conflicts,
      chosen,
      "cell",
      " changed both in the file and in the sheet. Tick those where the file should win.",
    ),
    section(
      uncertain,
      chosen,
      "other difference",
      ". An emptied cell, or an old value in a file that does not record what was exported, may not be meant as a change. Tick those that you want.",
    ),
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
  /** @param {Difference[]} some @param {boolean} wanted */
  const choose = (some, wanted) => {
    for (const change of some) chosen[wanted ? "add" : "delete"](change);
    for (const [index, box] of boxes.entries()) box.checked = chosen.has(changes[index]);
    all.checked = changes.every((change) => chosen.has(change));
    all.indeterminate = !all.checked && changes.some((change) => chosen.has(change));
  };
  const showMore = () => {
    for (const change of changes.slice(boxes.length, boxes.length + ROWS_AT_A_TIME)) {
      const { position, column, before, after } = change;
      const ariaLabel = `Apply ${column} on row ${position + 1}`;
      const box = make("input", { type: "checkbox", ariaLabel });
      box.onchange = () => choose([change], box.checked);
      boxes.push(box);
      body.append(line("td", [box, position + 1, column, before, after]));
    }
    more.hidden = boxes.length === changes.length;
    more.textContent = `Show more (${count(changes.length - boxes.length)} left)`;
    choose([], false);
  };
  const more = button("link", showMore);
  all.onchange = () => choose(changes, all.checked);
  showMore();
  const head = make("thead", {}, line("th", [all, "Row", "Column", "Now", "In the file"]));
  return make(
    "div",
    {},
    make("p", {}, make("b", {}, counted(changes.length, noun)), advice),
    make("table", { className: "changes" }, head, body),
    more,
  );
}

/** @param {"th" | "td"} tag @param {import("../../dom.js").Child[]} cells */
const line = (tag, cells) =>
  make("tr", {}, ...cells.map((cell) => make(tag, {}, make("bdi", {}, cell))));

/** @param {Comparison["ignored"]} ignored */
function ignoredColumns(ignored) {
  const lines = [...Map.groupBy(ignored, ({ reason }) => reason)].map(([reason, columns]) =>
    make("li", {}, make("b", {}, columns.map(({ column }) => column).join(", ")), `: ${reason}`),
  );
  return make("div", {}, "These columns are ignored:", make("ul", {}, ...lines));
}
