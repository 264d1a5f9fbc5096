/**
 * The current cell and the selection, which all views share. Keys act on the selection, which is
 * the current row unless more are shown as selected. `row` is an index in the row list.
 */

import { Signal } from "./signal.js";

export class Cursor {
  /** @type {Signal<"moved" | "followed">} "followed" when only its surroundings changed */
  changed = new Signal();
  row = 0;
  column = 0;
  anchor = { row: 0, column: 0 };

  /** @type {Set<number>} positions picked one by one, which stay selected while the cursor moves */
  picked = new Set();

  /** The picked rows have been edited, so the next move or pick drops them. */
  picksEdited = false;

  /** @type {Set<number> | null} the picked rows, put aside while the view shows one row only */
  #suspendedPicks = null;
  #position = -1;
  #columnId = "";
  #rowList;
  #columns;

  /** @param {State["rowList"]} rowList @param {State["columns"]} columns */
  constructor(rowList, columns) {
    this.#rowList = rowList;
    this.#columns = columns;
    rowList.changed.on((reason) => {
      if (reason === "grown") return;
      this.picked.clear();
      this.#suspendedPicks?.clear();
      this.moveTo({ row: rowList.isFilteredOrSorted ? 0 : rowList.indexOf(this.#position) });
    });
    columns.changed.on(() => {
      const index = columns.indexOf(this.#columnId);
      const shift = index < 0 ? 0 : index - this.column;
      this.anchor.column = this.#clampColumn(this.anchor.column + shift);
      this.#setCell(this.row, this.column + shift);
      this.changed.send("followed");
    });
  }

  get current() {
    return this.#rowList.rowAt(this.row);
  }

  get position() {
    return this.#rowList.positionAt(this.row);
  }

  get currentColumn() {
    return this.#columns.shown[this.column];
  }

  get range() {
    const { row, column, anchor } = this;
    const [top, bottom] = [Math.min(row, anchor.row), Math.max(row, anchor.row)];
    const [left, right] = [Math.min(column, anchor.column), Math.max(column, anchor.column)];
    return { top, bottom, left, right };
  }

  get selectedPositions() {
    const inRange = this.#rowList.positionsIn(this.range.top, this.range.bottom);
    if (!this.picked.size) return inRange;
    const selected = new Set([...this.picked, ...(this.#selectsRange ? inRange : [])]);
    return this.#rowList.positions.filter((position) => selected.has(position));
  }

  get selectedCount() {
    if (this.picked.size)
      return this.#selectsRange ? this.selectedPositions.length : this.picked.size;
    return Math.min(this.#rowList.length, this.range.bottom - this.range.top + 1);
  }

  /** While rows are picked, the cursor's own row is selected only as part of a longer range. */
  get #selectsRange() {
    return !this.picked.size || this.anchor.row !== this.row;
  }

  /** Whether anything is selected other than just the current row. */
  get hasSelection() {
    return this.selectedCount > 1 || this.picked.size > 0;
  }

  get selectedColumns() {
    return this.#columns.shown.slice(this.range.left, this.range.right + 1);
  }

  /** @param {number} row */
  selectsRow(row) {
    if (this.picked.has(this.#rowList.positionAt(row))) return true;
    return this.#selectsRange && row >= this.range.top && row <= this.range.bottom;
  }

  /** @param {number} row @param {number} column */
  selects(row, column) {
    return this.selectsRow(row) && column >= this.range.left && column <= this.range.right;
  }

  /** @param {{row?: number, column?: number}} cell @param {boolean} [extend] keep the anchor */
  moveTo({ row = this.row, column = this.column }, extend = false) {
    const from = this.row;
    this.#setCell(row, column);
    if (this.row !== from) this.#suspendedPicks?.clear();
    if (this.row !== from && this.picksEdited) this.picked.clear();
    if (!extend || this.#suspendedPicks) this.anchor = { row: this.row, column: this.column };
    this.changed.send("moved");
  }

  /** @param {boolean} showsOneRow only the current row can be selected in that view */
  enterView(showsOneRow) {
    const picked = this.#suspendedPicks ?? this.picked;
    // A click on a tile picks it, but in another view that only means "this row".
    if (picked.size === 1 && picked.has(this.position)) picked.clear();
    [this.picked, this.#suspendedPicks] = showsOneRow ? [new Set(), picked] : [picked, null];
    if (showsOneRow) this.anchor = { row: this.row, column: this.column };
    this.changed.send("followed");
  }

  /** Add the rows of the range to the picked ones, or remove them if all are picked. */
  pick() {
    if (this.#suspendedPicks) return;
    if (this.picksEdited) this.picked.clear();
    this.picksEdited = false;
    const positions = this.#rowList.positionsIn(this.range.top, this.range.bottom);
    const all = positions.every((position) => this.picked.has(position));
    for (const position of positions) this.picked[all ? "delete" : "add"](position);
    this.moveTo({});
  }

  deselect() {
    this.picked.clear();
    this.moveTo({});
  }

  selectAll() {
    if (this.#suspendedPicks) return;
    this.picked.clear();
    this.anchor = { row: this.#rowList.length - 1, column: this.#columns.shown.length - 1 };
    this.moveTo({ row: 0, column: 0 }, true);
  }

  /** @param {number} row @param {number} column */
  #setCell(row, column) {
    this.row = Math.max(0, Math.min(row, this.#rowList.length - 1));
    this.column = this.#clampColumn(column);
    [this.#position, this.#columnId] = [this.#rowList.positionAt(this.row), this.currentColumn.id];
  }

  /** @param {number} column */
  #clampColumn(column) {
    return Math.max(0, Math.min(column, this.#columns.shown.length - 1));
  }
}
