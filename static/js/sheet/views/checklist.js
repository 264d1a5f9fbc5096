/** The side panel's list of categories and their keys, which stays in view as the grid scrolls. */

import { byId, fillKeepingFocus, make } from "../../dom.js";
import { pluralize } from "../../format.js";
import { isTicked } from "../state/edit-rules.js";
import { repaintOn } from "../state/signal.js";
import { cellContent } from "./cells.js";
import { actionButton } from "./messages.js";
import { verdictText } from "./row-marks.js";

// With more categories than this, several share a line.
const MAX_FULL_LINES = 6;
const MAX_ROWS_COMPARED = 1000;

/** @param {State} state */
export function showChecklist(state) {
  const { store, rowList, cursor, columns } = state;
  const container = byId("checklist");
  /** @type {string | undefined} */
  let shown;
  repaintOn([store.rowsChanged, cursor.changed, rowList.changed, columns.changed], () => {
    const row = cursor.current;
    const tickable = columns.shown.filter(
      (column) => row && (column.category || (column.kind === "verdict" && !row.blind)),
    );
    const rows = row ? targetRows(row, state) : [];
    const lines = row ? tickable.map((column) => checkLine(column, row, rows, state)) : [];
    const note = row && selectionNote(cursor);
    const signature = JSON.stringify([note, lines.map(([signature]) => signature)]);
    if (signature === shown) return;
    shown = signature;
    container.classList.toggle("crowded", lines.length > MAX_FULL_LINES);
    const buttons = lines.map(([, build]) => build());
    fillKeepingFocus(container, note && make("small", {}, note), ...buttons);
  });
}

/**
 * The panel shows the current row, so its boxes never tick a selection that leaves that row out.
 * @param {State["cursor"]} cursor
 */
const ticksSelection = (cursor) => cursor.selectsRow(cursor.row);

/** @param {Row} row @param {State} state */
const targetRows = (row, { cursor, store }) =>
  ticksSelection(cursor)
    ? store.loadedRows(cursor.selectedPositions.slice(0, MAX_ROWS_COMPARED))
    : [row];

/** @param {State["cursor"]} cursor */
function selectionNote(cursor) {
  const selected = pluralize(cursor.selectedCount, "selected row");
  if (!ticksSelection(cursor)) return `These boxes tick this row. Keys tick the ${selected}.`;
  return cursor.selectedCount > 1 && `The ${selected}`;
}

/** @param {Column} column @param {Row} row @param {Row[]} rows @param {State} state @returns {[unknown, () => HTMLElement]} */
function checkLine(column, row, rows, state) {
  const { cursor, editing } = state;
  const ticked = rows.filter((row) => isTicked(row, column)).length;
  const mixed = ticked > 0 && ticked < rows.length;
  const [boxSignature, box] = cellContent(row, column, state);
  const title = (column.kind === "verdict" && !mixed && verdictText(row)) || column.title;
  const key = column.key ?? (row.ruled.includes(column.category?.id ?? 0) ? "" : "T");
  const toggle = () =>
    editing.toggle([column], ticksSelection(cursor) ? cursor.selectedPositions : [cursor.position]);
  const build = () => {
    const line = actionButton(
      "plain check-line",
      toggle,
      ...(mixed ? [make("span", { className: "box" }, "–")] : box()),
      make("span", { className: "name", dir: "auto" }, title),
      key && make("kbd", { title: column.key ? "" : "Press T and type its name" }, key),
    );
    // A click leaves the keyboard on the rows, where Enter moves on.
    line.onmousedown = (event) => event.preventDefault();
    const ariaPressed = mixed ? "mixed" : `${ticked > 0}`;
    return Object.assign(line, { name: column.id, ariaPressed });
  };
  return [[column.id, boxSignature, mixed, title, key], build];
}
