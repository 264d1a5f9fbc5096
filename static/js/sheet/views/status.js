/** Say how things stand: saved or waiting, how many rows, and why there are none. */

import { button, byId, fill, make } from "../../dom.js";
import { count, counted } from "../../format.js";
import { repaintOn } from "../state/signal.js";
import { attempt, toast } from "./messages.js";
import { showRefusedEdits } from "./refused-edits.js";

/** @param {State} state */
export function showStatus(state) {
  const { store, outbox, feed, view, cursor, editing } = state;
  editing.said.on(toast);
  view.waits.on(() => toast("Comparing the rows…"));
  showRefusedEdits(outbox);
  store.sheetChanged.on(() => outbox.nameCategories(store.sheet.categories));
  window.addEventListener("beforeunload", (event) => {
    if (outbox.needsThePage) event.preventDefault();
  });

  repaintOn([outbox.changed, feed.changed], () => {
    const obstacle = outbox.obstacle ?? feed.obstacle;
    const refusals = !obstacle && outbox.refused.length > 0;
    let message = savingMessage(outbox.waiting, obstacle, store.canEdit);
    if (refusals) message = "Some changes were not saved";
    if (feed.sheetIsGone) message = "No access";
    if (byId("saving").textContent !== message) byId("saving").textContent = message;
    byId("saving").classList.toggle("waiting", refusals || obstacle !== null);
    byId("signed-out").hidden = !obstacle?.signedOut;
    byId("gone").hidden = !feed.sheetIsGone;
    byId("no-worker").hidden = !feed.noWorker;
  });

  repaintOn([view.changed, cursor.changed], () => {
    const shown = view.isFiltered ? `${count(view.length)} of ` : "";
    const selected =
      cursor.selectedCount > 1 || cursor.picked.size
        ? ` · ${count(cursor.selectedCount)} selected`
        : "";
    byId("counts").textContent = `${shown}${counted(view.total, "row")}${selected}`;
  });

  repaintOn([view.changed], () => {
    fill(byId("nothing"), ...whyNoRows(state)).hidden = view.length > 0;
  });
}

/** @param {number} waiting @param {import("../../api.js").ApiError | null} obstacle @param {boolean} canEdit */
function savingMessage(waiting, obstacle, canEdit) {
  if (obstacle?.final) return obstacle.message;
  if (obstacle) {
    const cause = obstacle.signedOut
      ? "Signed out"
      : obstacle.status
        ? "The server is failing"
        : "Offline";
    return waiting
      ? `${cause}: ${counted(waiting, "change")} waiting to be saved`
      : `${cause}: trying again`;
  }
  if (!canEdit) return "Read only";
  return waiting ? "Saving…" : "✓ All changes saved";
}

/** @param {State} state */
function whyNoRows({ store, view }) {
  if (!store.sheet.size) {
    const wrong = store.sheet.kind === "errors";
    return [
      make("h2", {}, wrong ? "There are no errors to look at" : "There are no correct examples"),
      `The model is ${wrong ? "right" : "wrong"} on every example that people may see.`,
    ];
  }
  const wider = view.total < store.sheet.size;
  return [
    make("h2", {}, wider ? "No row of the sample matches" : "No row matches"),
    make(
      "div",
      { className: "actions" },
      button("button", () => attempt(() => view.clearFilters()), "Clear the filters"),
      wider &&
        button("button", () => attempt(() => view.change({ scope: "all" })), "Look in all rows"),
    ),
  ];
}
