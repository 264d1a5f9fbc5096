/** Every key of the sheet and what it does. The `?` list is made from this table. */

import { byId, find } from "../../dom.js";
import { editCategory, findCategory, newCategory } from "../dialogs/categories.js";
import { showColumns } from "../dialogs/column-chooser.js";
import { drawMore } from "../dialogs/draw-more.js";
import { chooseFilter, sortBySimilarity } from "../dialogs/filter-picker.js";
import { showHistory } from "../dialogs/history.js";
import { pickCategory } from "../dialogs/picker.js";
import { zoom } from "../dialogs/zoom.js";
import { fillDown } from "../state/cell-text.js";
import { togglePlaying } from "../views/audio.js";
import { chooseTile } from "../views/gallery.js";
import { toast } from "../views/messages.js";
import { showKeyHelp } from "./keys.js";

/** @import { ViewSwitcher } from "../views/view-switcher.js" */
/** @import { InstructionBar } from "../views/instruction-bar.js" */

/**
 * @typedef {object} Options
 * @property {string} [label] how the help lists the keys, if not one by one
 * @property {boolean} [edits] not for viewers
 * @property {boolean} [inRows] only while the focus is on the rows, since buttons need the key too
 * @property {boolean} [repeats] while the key is held
 */
/** @typedef {(key: string, shift: boolean) => unknown} Run absent where the browser does the work */
/** @typedef {[keys: string | string[], help: string, run?: Run, options?: Options]} Entry */
/** @typedef {{keys: string[], help: string, run?: Run} & Options} Command keys as `keyName` spells them */

/** @param {State} state @param {ViewSwitcher} views @param {InstructionBar} instructions @returns {Command[]} */
export function commandsFor(state, views, instructions) {
  /** @param {Entry[]} entries @param {Options} [shared] */
  const commands = (entries, shared) =>
    entries.map(([keys, help, run, own]) => ({
      keys: [keys].flat(),
      help,
      run,
      ...shared,
      ...own,
    }));
  return [
    ...commands(taggingCommands(state, views), { edits: true }),
    ...commands(categoryCommands(state, views, instructions), { edits: true }),
    ...commands(movementCommands(state, views), { inRows: true }),
    ...commands(viewCommands(state, views)),
  ];
}

/** @param {State} state @param {ViewSwitcher} views @returns {Entry[]} */
function taggingCommands(state, views) {
  const { cursor, columns, editing, taskKind } = state;
  /** @param {string} key */
  const toggleByKey = (key) => {
    const column = columns.all.find((column) => column.key === key.toUpperCase());
    if (!column) return toast(`No category has the key ${key}. Press N to make one.`);
    const index = columns.indexOf(column.id);
    // Do not scroll sideways, away from the label. The side panel shows the tag too.
    if (cursor.selectedCount === 1 && index >= 0 && views.shows(column))
      cursor.moveTo({ column: index });
    return editing.toggle([column]);
  };
  const space = () => {
    if (views.current === "grid") return editing.toggle(cursor.selectedColumns);
    return views.current === "gallery" || state.rowList.recheck ? chooseTile(state) : undefined;
  };
  const clear = () => views.current === "grid" && editing.clear();
  return [
    [[..."123456789"], "Tick or clear a category", toggleByKey, { label: "1–9" }],
    ["t", "Type to find or make a category", () => findCategory(state)],
    ["m", "Mislabeled", toggleByKey],
    ["l", "Mislabeled, with the right label", () => taskKind.askForLabel(state)],
    ["a", "Ambiguous", () => editing.setVerdict("ambiguous")],
    ["c", "Comment; Enter saves it and moves on", () => byId("comment").focus()],
    ["Space", "Tick the selected cells; in the gallery, pick", space, { inRows: true }],
    [["Delete", "Backspace"], "Clear the selected cells", clear, { label: "Delete", inRows: true }],
    ["r", "Mark the selected rows reviewed, or not", () => editing.toggleReviewed()],
    ["Ctrl+d", "Fill down", () => views.current === "grid" && fillDown(state)],
    [["Ctrl+c", "Ctrl+x", "Ctrl+v"], "Copy, cut and paste, with Excel or Sheets too"],
    ["Ctrl+z", "Undo", (_, shift) => (shift ? editing.redo() : editing.undo())],
    ["Ctrl+y", "Redo", () => editing.redo()],
  ];
}

/** @param {State} state @param {ViewSwitcher} views @param {InstructionBar} instructions @returns {Entry[]} */
function categoryCommands(state, views, instructions) {
  /** @param {Category} category */
  const edit = (category) => editCategory(state, category, () => instructions.startSplit(category));
  const editOne = () => {
    const { category } = state.cursor.currentColumn;
    const { categories } = state.store.sheet;
    if (category && views.current === "grid") return edit(category);
    if (!categories.length) return toast("There is no category yet. Press N to make one.");
    pickCategory("Edit a category", categories, edit);
  };
  return [
    ["n", "New category, from the selected rows", () => newCategory(state)],
    ["e", "Edit, merge, split or archive a category", editOne],
    ["Ctrl+Enter", "Finish a recheck or a split", () => instructions.finish()],
    ["d", "Draw more rows", () => drawMore(state)],
  ];
}

/** @param {State} state @param {ViewSwitcher} views @returns {Entry[]} */
function movementCommands({ cursor, columns, queue, rowList }, views) {
  /** @param {number} steps */
  const sideways = (steps) =>
    views.steps.across ? { row: cursor.row + steps } : { column: cursor.column + steps };
  /** @type {Record<string, () => {row?: number, column?: number}>} */
  const targets = {
    ArrowUp: () => ({ row: cursor.row - views.steps.down }),
    ArrowDown: () => ({ row: cursor.row + views.steps.down }),
    ArrowLeft: () => sideways(-1),
    ArrowRight: () => sideways(1),
    PageUp: () => ({ row: cursor.row - views.steps.page }),
    PageDown: () => ({ row: cursor.row + views.steps.page }),
    Home: () => sideways(-Infinity),
    End: () => sideways(Infinity),
    "Ctrl+ArrowUp": () => ({ row: 0 }),
    "Ctrl+ArrowDown": () => ({ row: Infinity }),
    "Ctrl+ArrowLeft": () => sideways(-Infinity),
    "Ctrl+ArrowRight": () => sideways(Infinity),
    "Ctrl+Home": () => ({ row: 0, column: 0 }),
    "Ctrl+End": () => ({ row: Infinity, column: Infinity }),
  };
  const focusPanel = () => find(".panel-scroll", HTMLElement).focus();
  /** @type {Run} */
  const tab = (_, shift) => {
    const width = columns.shown.length;
    const cell = cursor.row * width + cursor.column + (shift ? -1 : 1);
    if (views.current !== "grid" || cell < 0 || cell >= rowList.length * width) return focusPanel();
    cursor.moveTo({ row: Math.floor(cell / width), column: cell % width });
  };
  /** @type {Run} */
  const enter = (_, shift) => (shift ? cursor.moveTo({ row: cursor.row - 1 }) : queue.finishRow());
  const deselect = () => (cursor.hasSelection ? cursor.deselect() : focusPanel());
  return [
    ["Enter", "Mark reviewed, and go to the next row", enter],
    [
      Object.keys(targets),
      "Move; with Shift, select; with Ctrl, to the edge",
      (key, shift) => cursor.moveTo(targets[key](), shift),
      { label: "Arrows Home End PgUp PgDn", repeats: true },
    ],
    ["Tab", "Next cell", tab, { repeats: true }],
    ["x", "Pick this row, as Ctrl+click does", () => cursor.pick()],
    ["Ctrl+a", "Select every row shown", () => cursor.selectAll()],
    ["Escape", "Drop the selection, or go to the side panel", deselect],
  ];
}

/** @param {State} state @param {ViewSwitcher} views @returns {Entry[]} */
function viewCommands(state, views) {
  const { rowList, cursor } = state;
  return [
    ["v", "Next view: grid, focus, gallery", (_, shift) => views.cycle(shift ? -1 : 1)],
    ["g", "Go back to the rows", views.backToRows],
    ["/", "Search", () => find("#search", HTMLInputElement).select()],
    ["f", "Filter", () => chooseFilter(state)],
    ["s", "Sort by this column", () => rowList.cycleSort(cursor.currentColumn.id)],
    ["k", "More like the rows in a category", () => sortBySimilarity(state)],
    ["o", "Order, resize and hide columns", () => showColumns(state)],
    ["z", "Zoom in on the image", () => zoom(cursor.current)],
    ["p", "Play or pause the sound", togglePlaying],
    ["h", "This row's history", () => showHistory(state)],
    ["?", "These keys", showKeyHelp],
  ];
}
