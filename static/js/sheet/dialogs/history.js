/** Who changed what on the current row. */

import { api } from "../../api.js";
import { byId, fill, find } from "../../dom.js";
import { field } from "../views/example.js";
import { verdictText } from "../views/row-marks.js";

const TIME_FORMAT = /** @type {const} */ ({ dateStyle: "medium", timeStyle: "short" });

/** @param {State} state */
export async function showHistory({ store, cursor, outbox }) {
  const row = cursor.current;
  if (!row) return;
  await outbox.flush();
  const query = new URLSearchParams({ example: row.example, limit: "1000" });
  const { results } = await api(`${store.path}history/?${query}`);
  const entries = results.flatMap((/** @type {any} */ change) => {
    const action = describe(change, store.sheet);
    if (!action) return [];
    const author = change.author ?? (change.by ? "Carried over" : "Imported");
    const source = change.by && change.author ? ` (${change.by})` : "";
    const time = new Date(change.time).toLocaleString([], TIME_FORMAT);
    return field(`${author} · ${time}`, action + source);
  });
  byId("history-title").textContent = `History of row ${row.position + 1}`;
  fill(byId("history"), ...entries, !entries.length && "Nobody has changed this row.");
  find("#history-dialog", HTMLDialogElement).showModal();
}

/** @param {any} change @param {Sheet} sheet */
function describe(change, { categories }) {
  if ("category" in change) {
    const name =
      categories.find(({ id }) => id === change.category)?.name ?? "an archived or merged category";
    return `${change.value ? "Ticked" : "Cleared"} ${name}`;
  }
  if ("verdict" in change) return verdictText(change) || "Took the label to be right";
  if ("comment" in change)
    return change.comment ? `Wrote “${change.comment}”` : "Withdrew a comment";
  if ("reviewed" in change) return change.reviewed ? "Reviewed the row" : "Took the review back";
  if ("settled" in change)
    return change.settled ? "Settled the disagreement" : "Reopened the disagreement";
  return change.opinion === "given" ? "Gave a second opinion" : "";
}
