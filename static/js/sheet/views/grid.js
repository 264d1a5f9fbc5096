/** AG Grid draws the visible cells. The cursor, the selection and the data are ours. */

import { byId, fill, find, isTyping, make } from "../../dom.js";
import { Mouse } from "../input/mouse.js";
import { repaintOn } from "../state/signal.js";
import { markPerson } from "./avatars.js";
import { cellContent, clamped } from "./cells.js";
import { attempt } from "./messages.js";
import { totalContent } from "./totals.js";

/** @import { ColDef, GridApi, ICellRendererParams, IHeaderParams } from "ag-grid-community" */

const SETTLE_MS = 70;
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
  #scrolling = 0;
  element = byId("grid");
  #mouse;
  #state;
  #api;

  /** @param {State} state */
  constructor(state) {
    this.#state = state;
    const { store, view, columns, cursor } = state;
    this.rowHeight = store.sheet.media_kind === "image" ? 53 : 46;
    const totals = store.sheet.kind === "errors" ? ["share", "ceiling"] : ["share"];
    /** @type {GridApi} */
    this.#api = agGrid.createGrid(this.element, {
      theme: agGrid.themeQuartz.withParams(THEME),
      styleNonce: find("#ag-grid", HTMLScriptElement).nonce,
      columnDefs: this.#definitions(),
      rowModelType: "infinite",
      datasource: this.#indexes(),
      infiniteInitialRowCount: view.length,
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
      onBodyScroll: () => this.#scrolled(),
      onViewportChanged: () => this.#scrolling || this.#loadVisible(),
      onColumnResized: ({ finished, source, column }) => {
        if (finished && column && source === "uiColumnResized")
          columns.resize(column.getColId(), column.getActualWidth());
      },
      onColumnMoved: ({ finished, source, column }) => {
        if (!finished || !column || source !== "uiColumnMoved") return;
        columns.move(
          column.getColId(),
          columns.shown[this.#api.getAllGridColumns().indexOf(column)],
        );
      },
      onFirstDataRendered: () => this.follow(),
    });
    const signals = [
      store.rowsChanged,
      store.reportChanged,
      view.changed,
      cursor.changed,
      state.team.changed,
    ];
    repaintOn(signals, () => this.#paint());
    columns.changed.on(() => this.#api.setGridOption("columnDefs", this.#definitions()));
    view.changed.on(() => {
      this.#api.setRowCount(view.length, true);
      this.#api.refreshInfiniteCache();
      this.follow();
      this.#loadVisible();
    });
    cursor.changed.on((how) => how === "moved" && this.follow());
    this.#mouse = new Mouse(this.element, state, (target) => this.#cellAt(target));
  }

  get steps() {
    const { top, bottom } = this.#api.getVerticalPixelRange();
    return { down: 1, page: Math.max(1, Math.floor((bottom - top) / this.rowHeight) - 1) };
  }

  /** @param {Column} column */
  shows({ id }) {
    const { left, right } = this.#api.getHorizontalPixelRange();
    const drawn = this.#api.getColumn(id);
    const start = drawn?.getLeft() ?? Infinity;
    return start >= left && start + (drawn?.getActualWidth() ?? 0) <= right + 1;
  }

  /** Bring the cursor's cell into view, and give it the focus unless someone is typing. */
  follow(takeFocus = false) {
    const { cursor, view } = this.#state;
    // After a filter, the cursor moves before the grid has its new rows.
    if (this.element.hidden || !view.length || this.#api.getDisplayedRowCount() !== view.length)
      return;
    // One row beyond the cursor too, so that people see what comes next.
    if (!this.#mouse.dragging)
      this.#api.ensureIndexVisible(Math.min(cursor.row + 1, view.length - 1));
    this.#api.ensureIndexVisible(cursor.row);
    this.#api.ensureColumnVisible(cursor.currentColumn.id);
    this.#paint();
    if (takeFocus || !isTyping()) {
      this.#api.setFocusedCell(cursor.row, cursor.currentColumn.id);
    }
  }

  #paint() {
    if (this.element.hidden) return;
    for (const paint of this.#painters) paint();
  }

  /** The grid's rows are bare indexes, which it can have at once; the store fills them in. */
  #indexes() {
    return {
      /** @param {import("ag-grid-community").IGetRowsParams} asked */
      getRows: ({ startRow, endRow, successCallback }) => {
        const total = this.#state.view.length;
        const length = Math.max(0, Math.min(endRow, total) - startRow);
        successCallback(
          Array.from({ length }, () => ({})),
          total,
        );
      },
    };
  }

  /** Rows and thumbnails are fetched only where scrolling comes to rest. */
  #scrolled() {
    clearTimeout(this.#scrolling);
    this.#scrolling = setTimeout(() => {
      this.#scrolling = 0;
      this.#loadVisible();
      this.#paint();
    }, SETTLE_MS);
  }

  #loadVisible() {
    const [first, last] = [
      this.#api.getFirstDisplayedRowIndex(),
      this.#api.getLastDisplayedRowIndex(),
    ];
    this.#state.view.loadAround(first, last);
  }

  /** @returns {ColDef[]} */
  #definitions() {
    const { shown } = this.#state.columns;
    const [cellRenderer, headerComponent] = this.#components;
    const pinnedCount = shown.filter((column) => column.pinned).length;
    return shown.map((column) => {
      const mark = column.category || column.kind === "verdict" ? "mark" : column.kind;
      return {
        colId: column.id,
        headerName: column.title,
        ...(column.stretches
          ? { flex: 1, minWidth: column.width }
          : { flex: null, width: column.width, minWidth: 56 }),
        pinned: column.pinned ? "left" : null,
        sortable: false,
        lockPinned: true,
        suppressMovable: column.pinned,
        cellClass: mark,
        headerClass: mark,
        colSpan:
          column.kind === "number" ? ({ node }) => (node?.rowPinned ? pinnedCount : 1) : undefined,
        cellRenderer,
        headerComponent,
      };
    });
  }

  #components = [
    this.#component((/** @type {ICellRendererParams} */ params, element) =>
      this.#paintCell(params, element),
    ),
    this.#component((/** @type {IHeaderParams} */ params, element) =>
      this.#paintHeader(params, element),
    ),
  ];

  /**
   * An AG Grid component that stays painted for as long as it is on screen.
   * @param {(params: any, element: HTMLElement) => import("./cells.js").Content | undefined} content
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

  /** @param {ICellRendererParams} params @param {HTMLElement} element @returns {import("./cells.js").Content | undefined} */
  #paintCell({ node, column: drawn, eGridCell }, element) {
    const { columns, cursor, view } = this.#state;
    const at = columns.indexOf(drawn?.getColId() ?? "");
    const column = columns.shown[at];
    if (!column) return undefined;
    if (node.rowPinned) {
      eGridCell.classList.add("total");
      return totalContent(node.data.line, column, this.#state);
    }
    const index = node.rowIndex ?? -1;
    const isCursor = index === cursor.row && at === cursor.column;
    const inRange =
      cursor.selectedCount > 1 || cursor.picked.size > 0 || cursor.anchor.column !== cursor.column;
    eGridCell.classList.toggle("on-row", cursor.selectsRow(index));
    eGridCell.classList.toggle("cursor", isCursor);
    eGridCell.classList.toggle("selected", inRange && cursor.selects(index, at));
    const row = view.rowAt(index);
    const votes = row?.disputed
      ? row.opinions.map(({ tags }) => tags.includes(column.category?.id ?? 0))
      : [];
    eGridCell.classList.toggle("disputed", new Set(votes).size > 1);
    const other = this.#state.team.others.find(
      (each) => each.position === row?.position && each.column === column.id,
    );
    if (eGridCell.dataset.person !== other?.username) markPerson(eGridCell, other);
    const far = Math.abs(index - cursor.row) > 20;
    const deferred =
      column.kind === "media" && this.#scrolling && far && !element.querySelector("img");
    if (!row || deferred) return ["loading", () => [make("span", { className: "loading" })]];
    const [signature, build] = cellContent(row, column, this.#state);
    return [`${row.position} ${signature}`, build];
  }

  /** @param {IHeaderParams} params @param {HTMLElement} element @returns {import("./cells.js").Content | undefined} */
  #paintHeader({ column: drawn, eGridHeader }, element) {
    const { columns, view } = this.#state;
    const column = columns.shown[columns.indexOf(drawn.getColId())];
    if (!column) return undefined;
    const ordering = view.filter.get("ordering");
    const arrow = ordering === column.id ? "↑" : ordering === `-${column.id}` ? "↓" : "";
    eGridHeader.ariaSort = (arrow && (arrow === "↑" ? "ascending" : "descending")) || null;
    element.className = "head";
    element.title = [column.title, column.category?.definition].filter(Boolean).join(": ");
    element.onclick = () => attempt(() => view.cycleSort(column.id));
    const build = () => [column.key && make("kbd", {}, column.key), clamped(column.title), arrow];
    return [`${column.key} ${column.title} ${arrow}`, build];
  }

  /** @param {Element} target */
  #cellAt(target) {
    const cell = target.closest(".ag-cell:not(.total)");
    const row = Number(cell?.closest("[row-index]")?.getAttribute("row-index") ?? Number.NaN);
    const column = this.#state.columns.indexOf(cell?.getAttribute("col-id") ?? "");
    return row >= 0 && column >= 0 ? { row, column } : null;
  }
}
