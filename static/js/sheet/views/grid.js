/** The Grid view. AG Grid only draws the visible cells; the cursor and data are in the state. */

import { byId, fill, find, isTyping, make } from "../../dom.js";
import { GridMouse } from "../input/mouse.js";
import { repaintOn } from "../state/signal.js";
import { markTeammate } from "./avatars.js";
import { cellContent, clampedText } from "./cells.js";
import { tryOrToast } from "./messages.js";
import { totalContent } from "./totals.js";

/** @import { Content } from "./cells.js" */
/** @import { ColDef, GridApi, ICellRendererParams, IGetRowsParams, IHeaderParams } from "ag-grid-community" */

const SCROLL_DEBOUNCE_MS = 70;
const THEME = {
  accentColor: "var(--accent)",
  backgroundColor: "var(--surface)",
  borderColor: "var(--line)",
  browserColorScheme: "inherit",
  fontFamily: "inherit",
  fontSize: 13.5,
  dataFontSize: 13.5,
  foregroundColor: "var(--text)",
  headerBackgroundColor: "var(--raised)",
  headerColumnResizeHandleColor: "transparent",
  headerFontWeight: 600,
  pinnedColumnBorder: false,
  pinnedRowFontWeight: 400,
  rowHoverColor: "transparent",
  wrapperBorderRadius: 10,
};

export class Grid {
  /** @type {Set<() => void>} one per cell or header on screen */
  #painters = new Set();
  #scrollTimer = 0;
  element = byId("grid");
  #mouse;
  #state;
  #api;

  /** @param {State} state */
  constructor(state) {
    this.#state = state;
    const { store, rowList, columns, cursor } = state;
    this.rowHeight = store.sheet.media_kind === "image" ? 53 : 46;
    const totals = store.sheet.kind === "errors" ? ["share", "ceiling"] : ["share"];
    /** @type {GridApi} */
    this.#api = agGrid.createGrid(this.element, {
      theme: agGrid.themeQuartz.withParams(THEME),
      styleNonce: find("#ag-grid", HTMLScriptElement).nonce,
      columnDefs: this.#columnDefs(),
      rowModelType: "infinite",
      datasource: { getRows: (params) => this.#getRows(params) },
      infiniteInitialRowCount: rowList.length,
      maxBlocksInCache: 20,
      pinnedBottomRowData: totals.map((line) => ({ line })),
      rowHeight: this.rowHeight,
      headerHeight: 38,
      rowBuffer: 4,
      animateRows: false,
      suppressColumnMoveAnimation: true,
      suppressDragLeaveHidesColumns: true,
      suppressNoRowsOverlay: true,
      suppressScrollOnNewData: true,
      onBodyScroll: () => this.#onScroll(),
      onViewportChanged: () => this.#scrollTimer || this.#loadVisible(),
      onColumnResized: ({ finished, source, column }) => {
        if (finished && column && source === "uiColumnResized")
          columns.resize(column.getColId(), column.getActualWidth());
      },
      onColumnMoved: ({ finished, source, column }) => {
        if (!finished || !column || source !== "uiColumnMoved") return;
        const target = columns.shown[this.#api.getAllGridColumns().indexOf(column)];
        columns.move(column.getColId(), target);
      },
      onFirstDataRendered: () => this.follow(),
    });
    const dataChanged = [store.rowsChanged, store.reportChanged, rowList.changed];
    repaintOn([...dataChanged, cursor.changed, state.team.changed], () => this.#paint());
    columns.changed.on(() => this.#api.setGridOption("columnDefs", this.#columnDefs()));
    rowList.changed.on(() => {
      this.#api.setRowCount(rowList.length, true);
      this.#api.refreshInfiniteCache();
      this.follow();
      this.#loadVisible();
    });
    cursor.changed.on((reason) => reason === "moved" && this.follow());
    this.#mouse = new GridMouse(this.element, state, (target) => this.#cellAt(target));
  }

  get steps() {
    const { top, bottom } = this.#api.getVerticalPixelRange();
    return { down: 1, page: Math.max(1, Math.floor((bottom - top) / this.rowHeight) - 1) };
  }

  /** @param {Column} column */
  shows({ id }) {
    const { left, right } = this.#api.getHorizontalPixelRange();
    const gridColumn = this.#api.getColumn(id);
    const start = gridColumn?.getLeft() ?? Infinity;
    return start >= left && start + (gridColumn?.getActualWidth() ?? 0) <= right + 1;
  }

  /** Bring the cursor's cell into view, and give it the focus unless someone is typing. */
  follow(takeFocus = false) {
    const { cursor, rowList } = this.#state;
    if (this.element.hidden || !rowList.length) return;
    // After a filter, the cursor moves before the grid has its new rows.
    if (this.#api.getDisplayedRowCount() !== rowList.length) return;
    // One row beyond the cursor too, so that people see what comes next.
    if (!this.#mouse.dragging)
      this.#api.ensureIndexVisible(Math.min(cursor.row + 1, rowList.length - 1));
    this.#api.ensureIndexVisible(cursor.row);
    this.#api.ensureColumnVisible(cursor.currentColumn.id);
    this.#paint();
    if (takeFocus || !isTyping()) this.#api.setFocusedCell(cursor.row, cursor.currentColumn.id);
  }

  #paint() {
    if (this.element.hidden) return;
    for (const paint of this.#painters) paint();
  }

  /** The grid gets empty rows, which need no request. Cells read from the store. @param {IGetRowsParams} params */
  #getRows({ startRow, endRow, successCallback }) {
    const total = this.#state.rowList.length;
    const length = Math.max(0, Math.min(endRow, total) - startRow);
    const emptyRows = Array.from({ length }, () => ({}));
    successCallback(emptyRows, total);
  }

  /** Rows and thumbnails are fetched only where scrolling comes to rest. */
  #onScroll() {
    clearTimeout(this.#scrollTimer);
    this.#scrollTimer = setTimeout(() => {
      this.#scrollTimer = 0;
      this.#loadVisible();
      this.#paint();
    }, SCROLL_DEBOUNCE_MS);
  }

  #loadVisible() {
    const first = this.#api.getFirstDisplayedRowIndex();
    this.#state.rowList.loadAround(first, this.#api.getLastDisplayedRowIndex());
  }

  /** @returns {ColDef[]} */
  #columnDefs() {
    const { shown } = this.#state.columns;
    const pinnedCount = shown.filter((column) => column.pinned).length;
    return shown.map((column) => {
      const cssClass = column.category || column.kind === "verdict" ? "mark" : column.kind;
      return {
        colId: column.id,
        headerName: column.title,
        ...(column.flex
          ? { flex: 1, minWidth: column.width }
          : { flex: null, width: column.width, minWidth: 56 }),
        pinned: column.pinned ? "left" : null,
        sortable: false,
        lockPinned: true,
        suppressMovable: column.pinned,
        cellClass: cssClass,
        headerClass: cssClass,
        colSpan:
          column.kind === "number" ? ({ node }) => (node?.rowPinned ? pinnedCount : 1) : undefined,
        cellRenderer: this.#cellRenderer,
        headerComponent: this.#headerComponent,
      };
    });
  }

  #cellRenderer = this.#component(this.#paintCell.bind(this));
  #headerComponent = this.#component(this.#paintHeader.bind(this));

  /**
   * Make an AG Grid component that is repainted with the grid for as long as it is on screen.
   * @param {(params: any, element: HTMLElement) => Content | undefined} content
   */
  #component(content) {
    const painters = this.#painters;
    return class {
      element = make("div", { className: "cell" });
      signature = "";
      params = {};
      paint = () => {
        const [signature, build] = content(this.params, this.element) ?? [this.signature];
        if (build && signature !== this.signature) fill(this.element, ...build());
        this.signature = `${signature}`;
      };
      /** @param {object} params */
      init(params) {
        painters.add(this.paint);
        this.refresh(params);
      }
      /** @param {object} params */
      refresh(params) {
        this.params = params;
        this.paint();
        return true;
      }
      getGui() {
        return this.element;
      }
      destroy() {
        painters.delete(this.paint);
      }
    };
  }

  /** @param {ICellRendererParams} params @param {HTMLElement} element @returns {Content | undefined} */
  #paintCell({ node, column: gridColumn, eGridCell }, element) {
    const { columns, cursor, rowList } = this.#state;
    const columnIndex = columns.indexOf(gridColumn?.getColId() ?? "");
    const column = columns.shown[columnIndex];
    if (!column) return undefined;
    if (node.rowPinned) {
      eGridCell.classList.add("total");
      return totalContent(node.data.line, column, this.#state);
    }
    const index = node.rowIndex ?? -1;
    const isCursor = index === cursor.row && columnIndex === cursor.column;
    const inRange = cursor.hasSelection || cursor.anchor.column !== cursor.column;
    eGridCell.classList.toggle("on-row", cursor.selectsRow(index));
    eGridCell.classList.toggle("cursor", isCursor);
    eGridCell.classList.toggle("selected", inRange && cursor.selects(index, columnIndex));
    const row = rowList.rowAt(index);
    const votes = row?.disputed
      ? row.opinions.map(({ tags }) => tags.includes(column.category?.id ?? 0))
      : [];
    eGridCell.classList.toggle("disputed", new Set(votes).size > 1);
    const teammate = this.#state.team.others.find(
      (person) => person.position === row?.position && person.column === column.id,
    );
    if (eGridCell.dataset.person !== teammate?.username) markTeammate(eGridCell, teammate);
    const far = Math.abs(index - cursor.row) > 20;
    const deferred =
      column.kind === "media" && this.#scrollTimer && far && !element.querySelector("img");
    if (!row || deferred) return ["loading", () => [make("span", { className: "loading" })]];
    const [signature, build] = cellContent(row, column, this.#state);
    return [`${row.position} ${signature}`, build];
  }

  /** @param {IHeaderParams} params @param {HTMLElement} element @returns {Content | undefined} */
  #paintHeader({ column: gridColumn, eGridHeader }, element) {
    const { columns, rowList } = this.#state;
    const column = columns.shown[columns.indexOf(gridColumn.getColId())];
    if (!column) return undefined;
    const ordering = rowList.filter.get("ordering");
    const arrow = ordering === column.id ? "↑" : ordering === `-${column.id}` ? "↓" : "";
    eGridHeader.ariaSort = (arrow && (arrow === "↑" ? "ascending" : "descending")) || null;
    element.className = "head";
    element.title = [column.title, column.category?.definition].filter(Boolean).join(": ");
    element.onclick = () => tryOrToast(() => rowList.cycleSort(column.id));
    const { key, title } = column;
    const build = () => [key && make("kbd", {}, key), clampedText(title), arrow];
    return [`${key} ${title} ${arrow}`, build];
  }

  /** @param {Element} target */
  #cellAt(target) {
    const cell = target.closest(".ag-cell:not(.total)");
    const row = Number(cell?.closest("[row-index]")?.getAttribute("row-index") ?? Number.NaN);
    const column = this.#state.columns.indexOf(cell?.getAttribute("col-id") ?? "");
    return row >= 0 && column >= 0 ? { row, column } : null;
  }
}
