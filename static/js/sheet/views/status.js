/** The status texts: whether edits are saved, how many rows are shown, and why there are none. */

import { byId, fill, make } from "../../dom.js";
import { count, pluralize } from "../../format.js";
import { repaintOn } from "../state/signal.js";
import { actionButton, toast } from "./messages.js";
import { showRefusedEdits } from "./refused-edits.js";

/** @param {State} state */
export function showStatus(state) {
  const { store, outbox, feed, rowList, cursor, editing } = state;
  editing.notice.on(toast);
  rowList.waitingForWorker.on(() => toast("Comparing the rows…"));
  showRefusedEdits(outbox);
  store.sheetChanged.on(() => outbox.rememberCategoryNames(store.sheet.categories));
  window.addEventListener("beforeunload", (event) => {
    if (outbox.hasEditsAtRisk) event.preventDefault();
  });

  repaintOn([outbox.changed, feed.changed], () => {
    const error = outbox.error ?? feed.error;
    const hasRefused = !error && outbox.refused.length > 0;
    let message = savingMessage(outbox.unsavedCount, error, store.canEdit);
    if (hasRefused) message = "Some changes were not saved";
    if (feed.sheetIsGone) message = "No access";
    if (byId("saving").textContent !== message) byId("saving").textContent = message;
    byId("saving").classList.toggle("waiting", hasRefused || error !== null);
    byId("signed-out").hidden = !error?.signedOut;
    byId("gone").hidden = !feed.sheetIsGone;
    byId("no-worker").hidden = !feed.noWorker;
  });

  repaintOn([rowList.changed, cursor.changed], () => {
    const shown = rowList.isFiltered ? `${count(rowList.length)} of ` : "";
    const selected = cursor.hasSelection ? ` · ${count(cursor.selectedCount)} selected` : "";
    byId("counts").textContent = `${shown}${pluralize(rowList.total, "row")}${selected}`;
  });

  repaintOn([rowList.changed], () => {
    fill(byId("nothing"), ...emptyMessage(state)).hidden = rowList.length > 0;
  });
}

/** @param {number} unsavedCount @param {import("../../api.js").ApiError | null} error @param {boolean} canEdit */
function savingMessage(unsavedCount, error, canEdit) {
  if (error?.permanent) return error.message;
  if (!error && !canEdit) return "Read only";
  if (!error) return unsavedCount ? "Saving…" : "✓ All changes saved";
  const failure = error.status ? "The server is failing" : "Offline";
  const detail = unsavedCount
    ? `${pluralize(unsavedCount, "change")} waiting to be saved`
    : "trying again";
  return `${error.signedOut ? "Signed out" : failure}: ${detail}`;
}

/** @param {State} state */
function emptyMessage({ store, rowList }) {
  if (!store.sheet.size) {
    const wrong = store.sheet.kind === "errors";
    return [
      make("h2", {}, wrong ? "There are no errors to look at" : "There are no correct examples"),
      `The model is ${wrong ? "right" : "wrong"} on every example that people may see.`,
    ];
  }
  const isSample = rowList.total < store.sheet.size;
  const clear = actionButton("button", () => rowList.clearFilters(), "Clear the filters");
  const showAll = () => rowList.change({ scope: "all" });
  const widen = isSample && actionButton("button", showAll, "Look in all rows");
  return [
    make("h2", {}, isSample ? "No row of the sample matches" : "No row matches"),
    make("div", { className: "actions" }, clear, widen),
  ];
}
