/** The current image, as large as the window and larger. */

import { byId, fill, find } from "../../dom.js";
import { picture } from "../views/images.js";
import { toast } from "../views/messages.js";

const MAX_SCALE = 16;

/** @param {Row | undefined} row */
export function zoom(row) {
  if (!row?.image) return toast("This row has no image.");
  const dialog = find("#zoom", HTMLDialogElement);
  const frame = byId("zoom-frame");
  const image = picture(row.image, "enlarged", row);
  let scale = 1;
  /** Keeps the middle of the frame where it is. @param {number} newScale */
  const scaleTo = (newScale) => {
    const ratio = Math.min(MAX_SCALE, Math.max(1, newScale)) / scale;
    const left = (frame.scrollLeft + frame.clientWidth / 2) * ratio - frame.clientWidth / 2;
    const top = (frame.scrollTop + frame.clientHeight / 2) * ratio - frame.clientHeight / 2;
    scale *= ratio;
    image.style.setProperty("--scale", `${scale}`);
    frame.scrollTo(left, top);
  };
  image.onclick = () => scaleTo(scale >= 4 ? 1 : scale * 2);
  dialog.onkeydown = ({ key }) => {
    if (key === "+" || key === "=") scaleTo(scale * 2);
    if (key === "-") scaleTo(scale / 2);
    if (key.toLowerCase() === "z") dialog.close();
  };
  fill(frame, image);
  dialog.showModal();
}
