/** The side panel: the current example at full size, unless Focus shows it, and its marks. */

import { byId, fill } from "../../dom.js";
import { repaintOn } from "../state/signal.js";
import { play } from "./audio.js";
import { showChecklist } from "./checklist.js";
import { preloadReferences, references } from "./correct-examples.js";
import { heading, outcome, subject } from "./example.js";
import { preload } from "./images.js";
import { rowMarks } from "./row-marks.js";

const PRELOADED_ROWS = 3;

/**
 * @param {State} state
 * @param {import("./view-switcher.js").Stage} stage
 * @param {import("./row-marks.js").CommentActions | null} actions
 */
export function showPanel(state, stage, actions) {
  const { store, view, cursor, columns } = state;
  const signals = [store.rowsChanged, cursor.changed, view.changed, stage.changed];
  let [shownRow, shownMarks] = ["", ""];
  byId("panel").hidden = false;
  showChecklist(state);

  repaintOn(signals, () => {
    const row = cursor.current;
    const whole = row && stage.name !== "focus";
    if (`${row?.position} ${whole}` === shownRow) return;
    shownRow = `${row?.position} ${whole}`;
    fill(
      byId("example"),
      row && heading(row),
      ...(whole ? [...subject(row, state), ...outcome(row, state)] : []),
    );
    fill(byId("references"), ...(whole ? references(row, state) : []));
    if (whole) play();
    for (let ahead = 1; ahead <= PRELOADED_ROWS; ahead++)
      preload(view.rowAt(cursor.row + ahead)?.image);
    preloadReferences(view.rowAt(cursor.row + 1), state);
  });

  repaintOn(signals, () => {
    const row = cursor.current;
    const { categories, sample } = store.sheet;
    const sources = [row && { ...row, inputs: null }, cursor.currentColumn.id, categories, sample];
    const selection = [cursor.selectedCount, cursor.selectsRow(cursor.row)];
    const marks = JSON.stringify([...sources, selection, columns.categories]);
    if (marks === shownMarks) return;
    shownMarks = marks;
    const holder = byId("row-marks");
    const focused = holder.querySelector("button:focus")?.getAttribute("name");
    fill(holder, ...(row ? rowMarks(row, state, actions) : []));
    [...holder.querySelectorAll("button")].find((each) => each.name === focused)?.focus();
  });
}
