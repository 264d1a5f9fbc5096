/** A double click on a control counts as one click. */

const CONTROLS = "button, a, summary, [role=option], .box, .head";

/**
 * The first click often changes what is under the pointer: it brings the next row, or closes a
 * dialog over the grid. So the second is dropped wherever it lands.
 */
export function ignoreSecondClicks() {
  let beganOnControl = false;
  /** @param {MouseEvent} event */
  const filterClick = (event) => {
    const { type, detail, target } = event;
    if (type === "mousedown" && detail === 1)
      beganOnControl = target instanceof Element && target.closest(CONTROLS) !== null;
    if (detail < 2 || !beganOnControl) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  for (const type of /** @type {const} */ (["mousedown", "click", "dblclick"]))
    window.addEventListener(type, filterClick, true);
}
