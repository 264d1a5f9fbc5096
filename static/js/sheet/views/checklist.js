/** The side panel's list of every category with its key. It stays in view however wide the grid is. */

import { button, byId, fill, make } from "../../dom.js";
import { counted } from "../../format.js";
import { isTicked } from "../state/editing.js";
import { repaintOn } from "../state/signal.js";
import { cellContent } from "./cells.js";
import { attempt } from "./messages.js";
import { verdictWords } from "./row-marks.js";

// With more categories than this, several share a line.
const ROOMY_LINES = 6;
const MOST_ROWS_COMPARED = 1000;

/** @param {State} state */
export function showChecklist(state) {
  const { store, view, cursor, columns } = state;
  const holder = byId("checklist");
  /** @type {string | undefined} */
  let shown;
  repaintOn([store.rowsChanged, cursor.changed, view.changed, columns.changed], () => {
    const row = cursor.current;
    const tickable = columns.shown.filter(
      (column) => row && (column.category || (column.kind === "verdict" && !row.blind)),
    );
    const rows = row ? rowsOfBoxes(row, state) : [];
    const lines = row ? tickable.map((column) => checkLine(column, row, rows, state)) : [];
    const note = row && selectionNote(cursor);
    const signature = JSON.stringify([note, lines.map(([signature]) => signature)]);
    if (signature === shown) return;
    shown = signature;
    const focused = holder.querySelector("button:focus")?.getAttribute("name");
    holder.classList.toggle("crowded", lines.length > ROOMY_LINES);
    fill(holder, note && make("small", {}, note), ...lines.map(([, build]) => build()));
    [...holder.querySelectorAll("button")].find((each) => each.name === focused)?.focus();
  });
}

/** The panel shows the current row, so its boxes never tick a selection that leaves that row out. @param {State["cursor"]} cursor */
const ticksSelection = (cursor) => cursor.selectsRow(cursor.row);

/** @param {Row} row @param {State} state */
const rowsOfBoxes = (row, { cursor, store }) =>
  ticksSelection(cursor)
    ? cursor.selectedPositions.slice(0, MOST_ROWS_COMPARED).flatMap((at) => store.row(at) ?? [])
    : [row];

/** @param {State["cursor"]} cursor */
function selectionNote(cursor) {
  const selected = counted(cursor.selectedCount, "selected row");
  if (!ticksSelection(cursor)) return `These boxes tick this row. Keys tick the ${selected}.`;
  return cursor.selectedCount > 1 && `The ${selected}`;
}

/** @param {Column} column @param {Row} row @param {Row[]} rows @param {State} state @returns {[unknown, () => HTMLElement]} */
function checkLine(column, row, rows, state) {
  const { cursor, editing } = state;
  const ticked = rows.filter((each) => isTicked(each, column)).length;
  const mixed = ticked > 0 && ticked < rows.length;
  const [look, box] = cellContent(row, column, state);
  const title = (column.kind === "verdict" && !mixed && verdictWords(row)) || column.title;
  const key = column.key ?? (row.ruled.includes(column.category?.id ?? 0) ? "" : "T");
  const toggle = () =>
    editing.toggle([column], ticksSelection(cursor) ? cursor.selectedPositions : [cursor.position]);
  const build = () => {
    const line = button(
      "plain check-line",
      () => attempt(toggle),
      ...(mixed ? [make("span", { className: "box" }, "–")] : box()),
      make("span", { className: "name", dir: "auto" }, title),
      key && make("kbd", { title: column.key ? "" : "Press T and type its name" }, key),
    );
    // A click leaves the keyboard on the rows, where Enter moves on.
    line.onmousedown = (event) => event.preventDefault();
    const ariaPressed = mixed ? "mixed" : `${ticked > 0}`;
    return Object.assign(line, { name: column.id, ariaPressed });
  };
  return [[column.id, look, mixed, title, key], build];
}
