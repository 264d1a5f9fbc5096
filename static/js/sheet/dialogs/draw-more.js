/** Draw more rows into the sample. */

import { api } from "../../api.js";
import { toast } from "../views/messages.js";
import { input, openForm } from "./form-dialog.js";

const USUAL_STEP = 50;

/** @param {State} state */
export function drawMore({ store, feed, view, cursor }) {
  const { sample, size } = store.sheet;
  if (sample >= size) return toast("The sample already holds every row of this sheet.");
  /** @param {HTMLFormElement} form */
  const prepare = (form) => {
    const value = Math.min(size, sample + USUAL_STEP);
    Object.assign(input(form, "size"), { value }).select();
  };
  openForm("draw-dialog", prepare, async (data) => {
    const drawn = await api(`${store.path}draw/`, { size: data.get("size") });
    if (drawn.sample <= sample) throw new Error(`Give a size above the present ${sample} rows.`);
    await feed.poll();
    if (view.isFiltered || view.filter.has("ordering")) await view.show(view.filter);
    else if (store.isReviewed(view.positionAt(cursor.row))) cursor.moveTo({ row: sample });
  });
}
