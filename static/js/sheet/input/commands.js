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
 * @typedef {object} Command
 * @property {string[]} keys as `keyName` spells them
 * @property {string} [keysLabel] how the help lists the keys, if not one by one
 * @property {string} help its description in the help
 * @property {(key: string, shift: boolean) => unknown} [run] absent where the browser does the work
 * @property {boolean} [edits] not for viewers
 * @property {boolean} [inRows] only while the focus is on the rows, since buttons need the key too
 * @property {boolean} [repeats] while the key is held
 */

/** @param {State} state @param {ViewSwitcher} views @param {InstructionBar} instructions @returns {Command[]} */
export function commandsFor(state, views, instructions) {
  const edits = [...taggingCommands(state, views), ...categoryCommands(state, views, instructions)];
  return [
    ...edits.map((command) => ({ ...command, edits: true })),
    ...movementCommands(state, views),
    ...viewCommands(state, views),
  ];
}

/** @param {State} state @param {ViewSwitcher} views @returns {Command[]} */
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
  const focusComment = () => byId("comment").focus();
  return [
    {
      keys: [..."123456789"],
      keysLabel: "1–9",
      help: "Tick or clear a category",
      run: toggleByKey,
    },
    { keys: ["t"], help: "Type to find or make a category", run: () => findCategory(state) },
    { keys: ["m"], help: "Mislabeled", run: toggleByKey },
    {
      keys: ["l"],
      help: "Mislabeled, with the right label",
      run: () => taskKind.askForLabel(state),
    },
    { keys: ["a"], help: "Ambiguous", run: () => editing.setVerdict("ambiguous") },
    { keys: ["c"], help: "Comment; Enter saves it and moves on", run: focusComment },
    {
      keys: ["Space"],
      help: "Tick the selected cells; in the gallery, pick",
      inRows: true,
      run: space,
    },
    {
      keys: ["Delete", "Backspace"],
      keysLabel: "Delete",
      help: "Clear the selected cells",
      inRows: true,
      run: () => views.current === "grid" && editing.clear(),
    },
    {
      keys: ["r"],
      help: "Mark the selected rows reviewed, or not",
      run: () => editing.toggleReviewed(),
    },
    { keys: ["Ctrl+d"], help: "Fill down", run: () => views.current === "grid" && fillDown(state) },
    { keys: ["Ctrl+c", "Ctrl+x", "Ctrl+v"], help: "Copy, cut and paste, with Excel or Sheets too" },
    {
      keys: ["Ctrl+z"],
      help: "Undo",
      run: (_, shift) => (shift ? editing.redo() : editing.undo()),
    },
    { keys: ["Ctrl+y"], help: "Redo", run: () => editing.redo() },
  ];
}

/** @param {State} state @param {ViewSwitcher} views @param {InstructionBar} instructions @returns {Command[]} */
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
    { keys: ["n"], help: "New category, from the selected rows", run: () => newCategory(state) },
    { keys: ["e"], help: "Edit, merge, split or archive a category", run: editOne },
    { keys: ["Ctrl+Enter"], help: "Finish a recheck or a split", run: () => instructions.finish() },
    { keys: ["d"], help: "Draw more rows", run: () => drawMore(state) },
  ];
}

/** @param {State} state @param {ViewSwitcher} views @returns {Command[]} */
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
  /** @type {Command["run"]} */
  const tab = (_, shift) => {
    const width = columns.shown.length;
    const cell = cursor.row * width + cursor.column + (shift ? -1 : 1);
    if (views.current !== "grid" || cell < 0 || cell >= rowList.length * width) return focusPanel();
    cursor.moveTo({ row: Math.floor(cell / width), column: cell % width });
  };
  /** @type {Command[]} */
  const commands = [
    {
      keys: ["Enter"],
      help: "Mark reviewed, and go to the next row",
      run: (_, shift) => (shift ? cursor.moveTo({ row: cursor.row - 1 }) : queue.finishRow()),
    },
    {
      keys: Object.keys(targets),
      keysLabel: "Arrows Home End PgUp PgDn",
      help: "Move; with Shift, select; with Ctrl, to the edge",
      repeats: true,
      run: (key, shift) => cursor.moveTo(targets[key](), shift),
    },
    { keys: ["Tab"], help: "Next cell", repeats: true, run: tab },
    { keys: ["x"], help: "Pick this row, as Ctrl+click does", run: () => cursor.pick() },
    { keys: ["Ctrl+a"], help: "Select every row shown", run: () => cursor.selectAll() },
    {
      keys: ["Escape"],
      help: "Drop the selection, or go to the side panel",
      run: () => (cursor.hasSelection ? cursor.deselect() : focusPanel()),
    },
  ];
  return commands.map((command) => ({ ...command, inRows: true }));
}

/** @param {State} state @param {ViewSwitcher} views @returns {Command[]} */
function viewCommands(state, views) {
  const { rowList, cursor } = state;
  return [
    {
      keys: ["v"],
      help: "Next view: grid, focus, gallery",
      run: (_, shift) => views.cycle(shift ? -1 : 1),
    },
    { keys: ["g"], help: "Go back to the rows", run: views.backToRows },
    { keys: ["/"], help: "Search", run: () => find("#search", HTMLInputElement).select() },
    { keys: ["f"], help: "Filter", run: () => chooseFilter(state) },
    {
      keys: ["s"],
      help: "Sort by this column",
      run: () => rowList.cycleSort(cursor.currentColumn.id),
    },
    { keys: ["k"], help: "More like the rows in a category", run: () => sortBySimilarity(state) },
    { keys: ["o"], help: "Order, resize and hide columns", run: () => showColumns(state) },
    { keys: ["z"], help: "Zoom in on the image", run: () => zoom(cursor.current) },
    { keys: ["p"], help: "Play or pause the sound", run: togglePlaying },
    { keys: ["h"], help: "This row's history", run: () => showHistory(state) },
    { keys: ["?"], help: "These keys", run: showKeyHelp },
  ];
}
