/**
 * The current cell and the selection, which every view shares. Keys act on the selection, and that
 * is the current row unless the view shows more as selected. Rows count from the top of the view.
 */

import { Signal } from "./signal.js";

export class Cursor {
  /** @type {Signal<"moved" | "followed">} "followed" when only the cells around it changed */
  changed = new Signal();
  row = 0;
  column = 0;
  anchor = { row: 0, column: 0 };

  /** @type {Set<number>} positions picked one by one, which stay selected while the cursor moves */
  picked = new Set();

  /** The picked rows have been edited, so the next move or pick drops them. */
  picksUsed = false;

  /** @type {Set<number> | null} while a view shows one row only: the picks to come back to */
  #setAside = null;
  #position = -1;
  #columnId = "";
  #view;
  #columns;

  /** @param {State["view"]} view @param {State["columns"]} columns */
  constructor(view, columns) {
    this.#view = view;
    this.#columns = columns;
    view.changed.on((how) => {
      if (how === "grown") return;
      this.picked.clear();
      this.#setAside?.clear();
      const index =
        view.filter.has("ordering") || view.isFiltered ? 0 : view.indexOf(this.#position);
      this.moveTo({ row: index });
    });
    columns.changed.on(() => {
      const shift = columns.indexOf(this.#columnId) - this.column;
      const kept = columns.indexOf(this.#columnId) >= 0;
      this.anchor.column = this.#columnWithin(this.anchor.column + (kept ? shift : 0));
      this.#place(this.row, this.column + (kept ? shift : 0));
      this.changed.send("followed");
    });
  }

  get current() {
    return this.#view.rowAt(this.row);
  }

  get position() {
    return this.#view.positionAt(this.row);
  }

  get currentColumn() {
    return this.#columns.shown[this.column];
  }

  get range() {
    const { row, column, anchor } = this;
    const [top, bottom] = [Math.min(row, anchor.row), Math.max(row, anchor.row)];
    return {
      top,
      bottom,
      left: Math.min(column, anchor.column),
      right: Math.max(column, anchor.column),
    };
  }

  get selectedPositions() {
    const inRange = this.#view.positionsIn(this.range.top, this.range.bottom);
    if (!this.picked.size) return inRange;
    const selected = new Set([...this.picked, ...(this.#selectsRange ? inRange : [])]);
    return this.#view.positions.filter((each) => selected.has(each));
  }

  get selectedCount() {
    if (this.picked.size)
      return this.#selectsRange ? this.selectedPositions.length : this.picked.size;
    return Math.min(this.#view.length, this.range.bottom - this.range.top + 1);
  }

  /** Among picked rows, the cursor is only on its way to the next pick until a range is begun. */
  get #selectsRange() {
    return !this.picked.size || this.anchor.row !== this.row;
  }

  get selectedColumns() {
    return this.#columns.shown.slice(this.range.left, this.range.right + 1);
  }

  /** @param {number} row */
  selectsRow(row) {
    if (this.picked.has(this.#view.positionAt(row))) return true;
    return this.#selectsRange && row >= this.range.top && row <= this.range.bottom;
  }

  /** @param {number} row @param {number} column */
  selects(row, column) {
    return this.selectsRow(row) && column >= this.range.left && column <= this.range.right;
  }

  /** @param {{row?: number, column?: number}} cell @param {boolean} [extend] keep the anchor */
  moveTo({ row = this.row, column = this.column }, extend = false) {
    const from = this.row;
    this.#place(row, column);
    if (this.row !== from) this.#setAside?.clear();
    if (this.row !== from && this.picksUsed) this.picked.clear();
    if (!extend || this.#setAside) this.anchor = { row: this.row, column: this.column };
    this.changed.send("moved");
  }

  /** @param {boolean} showsOneRow nothing but the current row can be selected there */
  enterView(showsOneRow) {
    const picked = this.#setAside ?? this.picked;
    // A click on a tile picks it, but in another view that only means "this row".
    if (picked.size === 1 && picked.has(this.position)) picked.clear();
    [this.picked, this.#setAside] = showsOneRow ? [new Set(), picked] : [picked, null];
    if (showsOneRow) this.anchor = { row: this.row, column: this.column };
    this.changed.send("followed");
  }

  /** Add the rows of the range to the picked ones, or drop them if all are in. */
  pick() {
    if (this.#setAside) return;
    if (this.picksUsed) this.picked.clear();
    this.picksUsed = false;
    const positions = this.#view.positionsIn(this.range.top, this.range.bottom);
    const all = positions.every((position) => this.picked.has(position));
    for (const position of positions) this.picked[all ? "delete" : "add"](position);
    this.moveTo({});
  }

  deselect() {
    this.picked.clear();
    this.moveTo({});
  }

  selectAll() {
    if (this.#setAside) return;
    this.picked.clear();
    this.anchor = { row: this.#view.length - 1, column: this.#columns.shown.length - 1 };
    this.moveTo({ row: 0, column: 0 }, true);
  }

  /** @param {number} row @param {number} column */
  #place(row, column) {
    this.row = Math.max(0, Math.min(row, this.#view.length - 1));
    this.column = this.#columnWithin(column);
    [this.#position, this.#columnId] = [this.#view.positionAt(this.row), this.currentColumn.id];
  }

  /** @param {number} column */
  #columnWithin(column) {
    return Math.max(0, Math.min(column, this.#columns.shown.length - 1));
  }
}
