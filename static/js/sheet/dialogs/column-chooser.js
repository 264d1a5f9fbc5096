/** Order, resize and hide columns by keyboard; the mouse can also drag their headers. */

import { button, byId, fill, find, make } from "../../dom.js";
import { tryOrToast } from "../views/messages.js";
import { restoreCategory } from "./categories.js";

/** @param {State} state */
export function showColumns(state) {
  const { columns, store } = state;
  const dialog = find("#columns-dialog", HTMLDialogElement);
  const list = byId("column-list");

  /** @param {Column} column @param {number} index @returns {HTMLElement[]} */
  function controls(column, index) {
    const { id, title } = column;
    const shown = make("input", {
      type: "checkbox",
      checked: columns.indexOf(id) >= 0,
      disabled: column.kind === "number",
    });
    shown.addEventListener("change", () => columns.show(id, shown.checked));
    const width = make("input", {
      inputMode: "numeric",
      pattern: "[0-9]+",
      title: "A whole number of pixels",
      required: true,
      value: `${column.width}`,
      ariaLabel: `Width of ${title}`,
    });
    width.addEventListener("change", () => {
      if (width.reportValidity()) columns.resize(id, Number(width.value));
    });
    /** @param {number} step @param {string} arrow @param {string} direction */
    const moveButton = (step, arrow, direction) => {
      const other = columns.all[index + step];
      const ariaLabel = `Move ${title} ${direction}`;
      const move = () => {
        columns.move(id, other);
        paint();
        [...list.querySelectorAll("button")]
          .find((button) => button.ariaLabel === ariaLabel)
          ?.focus();
      };
      return Object.assign(button("button", move, arrow), {
        ariaLabel,
        disabled: Boolean(column.pinned || !other || other.pinned),
      });
    };
    return [
      make("label", { className: "check" }, shown, title),
      width,
      moveButton(-1, "↑", "earlier"),
      moveButton(1, "↓", "later"),
    ];
  }

  const paint = () => fill(list, ...columns.all.flatMap(controls));
  byId("columns-reset").onclick = () => {
    columns.reset();
    paint();
  };
  byId("columns-archived").hidden = !store.canEdit;
  byId("columns-archived").onclick = () => {
    dialog.close();
    tryOrToast(() => restoreCategory(state));
  };
  paint();
  dialog.showModal();
}
