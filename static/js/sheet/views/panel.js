/** The side panel: the current example at full size, unless Focus shows it, and its marks. */

import { byId, fill, fillKeepingFocus } from "../../dom.js";
import { repaintOn } from "../state/signal.js";
import { autoplayNewRow } from "./audio.js";
import { showChecklist } from "./checklist.js";
import { correctExamples, preloadCorrectExamples } from "./correct-examples.js";
import { detailFields, heading, mainFields } from "./example.js";
import { preload } from "./images.js";
import { rowMarks } from "./row-marks.js";

const PRELOADED_ROWS = 3;

/**
 * @param {State} state
 * @param {import("./view-switcher.js").ViewSwitcher} views
 * @param {import("./comment-box.js").CommentBox | null} commentBox null for a viewer
 */
export function showPanel(state, views, commentBox) {
  const { store, rowList, cursor, columns } = state;
  const signals = [store.rowsChanged, cursor.changed, rowList.changed, views.changed];
  byId("panel").hidden = false;
  showChecklist(state);

  const paintExample = () => {
    const row = cursor.current;
    const showsExample = row && views.current !== "focus";
    const fields = showsExample ? [...mainFields(row, state), ...detailFields(row, state)] : [];
    fill(byId("example"), row && heading(row), ...fields);
    fill(byId("references"), ...(showsExample ? correctExamples(row, state) : []));
    if (showsExample) autoplayNewRow();
    for (let ahead = 1; ahead <= PRELOADED_ROWS; ahead++)
      preload(rowList.rowAt(cursor.row + ahead)?.image);
    preloadCorrectExamples(rowList.rowAt(cursor.row + 1), state);
  };
  repaintOn(
    signals,
    paintExample,
    () => `${cursor.current?.position} ${views.current === "focus"}`,
  );

  const marksSignature = () => {
    const row = cursor.current;
    const { categories, sample } = store.sheet;
    const sources = [row && { ...row, inputs: null }, cursor.currentColumn.id, categories, sample];
    const selection = [cursor.selectedCount, cursor.selectsRow(cursor.row)];
    return JSON.stringify([...sources, selection, columns.categories]);
  };
  const marks = () => (cursor.current ? rowMarks(cursor.current, state, commentBox) : []);
  repaintOn(signals, () => fillKeepingFocus(byId("row-marks"), ...marks()), marksSignature);
}
