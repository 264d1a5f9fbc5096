/** Every key of the sheet and what it does. The `?` list is made from this table. */

import { find } from "../../dom.js";
import { editCategory, findCategory, newCategory } from "../dialogs/categories.js";
import { showColumns } from "../dialogs/column-chooser.js";
import { drawMore } from "../dialogs/draw-more.js";
import { chooseFilter, orderByLikeness } from "../dialogs/filter-picker.js";
import { showHistory } from "../dialogs/history.js";
import { pick } from "../dialogs/picker.js";
import { zoom } from "../dialogs/zoom.js";
import { togglePlaying } from "../views/audio.js";
import { chooseTile } from "../views/gallery.js";
import { toast } from "../views/messages.js";
import { fillDown } from "./clipboard.js";

/** @import { Stage } from "../views/view-switcher.js" */
/** @import { Task } from "../views/instruction-bar.js" */

/**
 * @typedef {object} Command
 * @property {string[]} keys as `keyName` spells them
 * @property {string} [shown] the keys for the list, if not all of them
 * @property {string} does
 * @property {(key: string, shift: boolean) => unknown} [run] absent where the browser does the work
 * @property {boolean} [edits] not for viewers
 * @property {boolean} [inRows] only while the focus is on the rows, since buttons need the key too
 * @property {boolean} [repeats] while the key is held
 */

/** @param {State} state @param {Stage} stage @param {Task} task @returns {Command[]} */
export function commandsFor(state, stage, task) {
  const edits = [...tagging(state, stage), ...regrouping(state, stage, task)];
  return [
    ...edits.map((command) => ({ ...command, edits: true })),
    ...moving(state, stage),
    ...viewing(state, stage),
  ];
}

/** @param {State} state @param {Stage} stage @returns {Command[]} */
function tagging(state, stage) {
  const { cursor, columns, editing, taskKind } = state;
  /** @param {string} key */
  const toggleByKey = (key) => {
    const column = columns.all.find((each) => each.key === key.toUpperCase());
    if (!column) return toast(`No category has the key ${key}. Press N to make one.`);
    const index = columns.indexOf(column.id);
    // Never sideways out of sight of the label: the side panel shows the tag too.
    if (cursor.selectedCount === 1 && index >= 0 && stage.shows(column))
      cursor.moveTo({ column: index });
    return editing.toggle([column]);
  };
  const space = () => {
    if (stage.name === "grid") return editing.toggle(cursor.selectedColumns);
    return stage.name === "gallery" || state.view.recheck ? chooseTile(state) : undefined;
  };
  return [
    { keys: [..."123456789"], shown: "1–9", does: "Tick or clear a category", run: toggleByKey },
    { keys: ["t"], does: "Type to find or make a category", run: () => findCategory(state) },
    { keys: ["m"], does: "Mislabeled", run: toggleByKey },
    {
      keys: ["l"],
      does: "Mislabeled, with the right label",
      run: () => taskKind.askForLabel(state),
    },
    { keys: ["a"], does: "Ambiguous", run: () => editing.judge("ambiguous") },
    {
      keys: ["c"],
      does: "Comment; Enter saves it and moves on",
      run: () => find("#comment", HTMLElement).focus(),
    },
    {
      keys: ["Space"],
      does: "Tick the selected cells; in the gallery, pick",
      inRows: true,
      run: space,
    },
    {
      keys: ["Delete", "Backspace"],
      shown: "Delete",
      does: "Clear the selected cells",
      inRows: true,
      run: () => stage.name === "grid" && editing.clear(),
    },
    {
      keys: ["r"],
      does: "Mark the selected rows reviewed, or not",
      run: () => editing.toggleReviewed(),
    },
    { keys: ["Ctrl+d"], does: "Fill down", run: () => stage.name === "grid" && fillDown(state) },
    { keys: ["Ctrl+c", "Ctrl+x", "Ctrl+v"], does: "Copy, cut and paste, with Excel or Sheets too" },
    {
      keys: ["Ctrl+z"],
      does: "Undo",
      run: (_, shift) => (shift ? editing.redo() : editing.undo()),
    },
    { keys: ["Ctrl+y"], does: "Redo", run: () => editing.redo() },
  ];
}

/** @param {State} state @param {Stage} stage @param {Task} task @returns {Command[]} */
function regrouping(state, stage, task) {
  /** @param {Category} category */
  const edit = (category) => editCategory(state, category, () => task.startSplit(category));
  const editOne = () => {
    const { category } = state.cursor.currentColumn;
    const { categories } = state.store.sheet;
    if (category && stage.name === "grid") return edit(category);
    if (!categories.length) return toast("There is no category yet. Press N to make one.");
    pick(
      "Edit a category",
      categories.map((each) => ({ label: each.name, choose: () => edit(each) })),
    );
  };
  return [
    { keys: ["n"], does: "New category, from the selected rows", run: () => newCategory(state) },
    { keys: ["e"], does: "Edit, merge, split or archive a category", run: editOne },
    { keys: ["Ctrl+Enter"], does: "Finish a recheck or a split", run: () => task.finish() },
    { keys: ["d"], does: "Draw more rows", run: () => drawMore(state) },
  ];
}

/** @param {State} state @param {Stage} stage @returns {Command[]} */
function moving({ cursor, columns, queue, view }, stage) {
  /** @param {number} steps */
  const sideways = (steps) =>
    stage.steps.across ? { row: cursor.row + steps } : { column: cursor.column + steps };
  /** @type {Record<string, () => {row?: number, column?: number}>} */
  const targets = {
    ArrowUp: () => ({ row: cursor.row - stage.steps.down }),
    ArrowDown: () => ({ row: cursor.row + stage.steps.down }),
    ArrowLeft: () => sideways(-1),
    ArrowRight: () => sideways(1),
    PageUp: () => ({ row: cursor.row - stage.steps.page }),
    PageDown: () => ({ row: cursor.row + stage.steps.page }),
    Home: () => sideways(-Infinity),
    End: () => sideways(Infinity),
    "Ctrl+ArrowUp": () => ({ row: 0 }),
    "Ctrl+ArrowDown": () => ({ row: Infinity }),
    "Ctrl+ArrowLeft": () => sideways(-Infinity),
    "Ctrl+ArrowRight": () => sideways(Infinity),
    "Ctrl+Home": () => ({ row: 0, column: 0 }),
    "Ctrl+End": () => ({ row: Infinity, column: Infinity }),
  };
  const leave = () => find(".panel-scroll", HTMLElement).focus();
  /** @type {Command["run"]} */
  const tab = (_, shift) => {
    const width = columns.shown.length;
    const cell = cursor.row * width + cursor.column + (shift ? -1 : 1);
    if (stage.name !== "grid" || cell < 0 || cell >= view.length * width) return leave();
    cursor.moveTo({ row: Math.floor(cell / width), column: cell % width });
  };
  /** @type {Command[]} */
  const commands = [
    {
      keys: ["Enter"],
      does: "Mark reviewed, and go to the next row",
      run: (_, shift) => (shift ? cursor.moveTo({ row: cursor.row - 1 }) : queue.finishRow()),
    },
    {
      keys: Object.keys(targets),
      shown: "Arrows Home End PgUp PgDn",
      does: "Move; with Shift, select; with Ctrl, to the edge",
      repeats: true,
      run: (key, shift) => cursor.moveTo(targets[key](), shift),
    },
    { keys: ["Tab"], does: "Next cell", repeats: true, run: tab },
    { keys: ["x"], does: "Pick this row, as Ctrl+click does", run: () => cursor.pick() },
    { keys: ["Ctrl+a"], does: "Select every row shown", run: () => cursor.selectAll() },
    {
      keys: ["Escape"],
      does: "Drop the selection, or go to the side panel",
      run: () => (cursor.selectedCount > 1 || cursor.picked.size ? cursor.deselect() : leave()),
    },
  ];
  return commands.map((command) => ({ ...command, inRows: true }));
}

/** @param {State} state @param {Stage} stage @returns {Command[]} */
function viewing(state, stage) {
  const { view, cursor } = state;
  return [
    {
      keys: ["v"],
      does: "Next view: grid, focus, gallery",
      run: (_, shift) => stage.cycle(shift ? -1 : 1),
    },
    { keys: ["g"], does: "Go back to the rows", run: stage.backToRows },
    { keys: ["/"], does: "Search", run: () => find("#search", HTMLInputElement).select() },
    { keys: ["f"], does: "Filter", run: () => chooseFilter(state) },
    {
      keys: ["s"],
      does: "Sort by this column",
      run: () => view.cycleSort(cursor.currentColumn.id),
    },
    { keys: ["k"], does: "More like the rows in a category", run: () => orderByLikeness(state) },
    { keys: ["o"], does: "Order, resize and hide columns", run: () => showColumns(state) },
    { keys: ["z"], does: "Zoom in on the image", run: () => zoom(cursor.current) },
    { keys: ["p"], does: "Play or pause the sound", run: togglePlaying },
    { keys: ["h"], does: "This row's history", run: () => showHistory(state) },
    {
      keys: ["?"],
      does: "These keys",
      run: () => find("#keys-dialog", HTMLDialogElement).showModal(),
    },
  ];
}
