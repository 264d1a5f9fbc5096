/** Draw more rows into the sample. */

import { api } from "../../api.js";
import { toast } from "../views/messages.js";
import { input, openForm } from "./form-dialog.js";

const DEFAULT_STEP = 50;

/** @param {State} state */
export function drawMore({ store, feed, rowList, cursor }) {
  const { sample, size } = store.sheet;
  if (sample >= size) return toast("The sample already holds every row of this sheet.");
  /** @param {HTMLFormElement} form */
  const prepare = (form) => {
    const value = Math.min(size, sample + DEFAULT_STEP);
    Object.assign(input(form, "size"), { value }).select();
  };
  openForm("draw-dialog", prepare, async (data) => {
    const drawn = await api(`${store.path}draw/`, { size: data.get("size") });
    if (drawn.sample <= sample) throw new Error(`Give a size above the present ${sample} rows.`);
    await feed.poll();
    if (rowList.isFilteredOrSorted) await rowList.show(rowList.filter);
    else if (store.isReviewed(cursor.position)) cursor.moveTo({ row: sample });
  });
}
