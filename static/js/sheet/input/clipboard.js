/** Copy, cut and paste in the grid. */

import { byId, isTyping } from "../../dom.js";
import { pluralize } from "../../format.js";
import { cellText, paste } from "../state/cell-text.js";
import { pastedCells, toTsv } from "../state/tsv.js";
import { toast, tryOrToast } from "../views/messages.js";

/** @param {State} state */
export function listenToClipboard(state) {
  const { cursor, store, editing } = state;
  const isOutsideGrid = () => isTyping() || byId("grid").hidden;
  /** @param {ClipboardEvent} event */
  const copy = (event) => {
    if (isOutsideGrid() || getSelection()?.toString()) return;
    event.preventDefault();
    const positions = cursor.selectedPositions;
    // The clipboard can be written only during this event, not after missing rows have loaded.
    const loaded = store.has(positions);
    tryOrToast(() =>
      editing.withRows(positions, (rows) => {
        if (!loaded) return toast("The rows are loaded now. Copy again.");
        const columns = cursor.selectedColumns;
        const cells = rows.map((row) => columns.map((column) => cellText(row, column)));
        event.clipboardData?.setData("text/plain", toTsv(cells));
        toast(`Copied ${pluralize(rows.length, "row")}.`);
        if (event.type === "cut") editing.clear();
      }),
    );
  };
  document.addEventListener("copy", copy);
  document.addEventListener("cut", copy);
  document.addEventListener("paste", (event) => {
    if (isOutsideGrid() || !event.clipboardData?.types.includes("text/plain")) return;
    event.preventDefault();
    const block = pastedCells(event.clipboardData);
    tryOrToast(() => paste(state, block));
  });
}
