/** Click, Shift+click, Ctrl+click and drag on the grid's cells. */

import { tryOrToast } from "../views/messages.js";

/** Saves a half-typed comment while its row is still the current one. */
export function leaveCommentBox() {
  if (document.activeElement instanceof HTMLTextAreaElement) document.activeElement.blur();
}

export class GridMouse {
  dragging = false;

  /**
   * @param {HTMLElement} element
   * @param {State} state
   * @param {(target: Element) => {row: number, column: number} | null} cellAt
   */
  constructor(element, { cursor, editing }, cellAt) {
    /** @param {MouseEvent} event */
    const cellOf = ({ target }) => (target instanceof Element ? cellAt(target) : null);
    element.addEventListener("mousedown", (event) => {
      const cell = event.button === 0 && cellOf(event);
      if (!cell) return;
      leaveCommentBox();
      const picking = event.ctrlKey || event.metaKey;
      const onBox = event.target instanceof Element && event.target.matches(".box");
      if (picking && !cursor.picked.size && cell.row !== cursor.row) cursor.pick();
      if (!picking) cursor.picked.clear();
      this.dragging = true;
      cursor.moveTo(cell, event.shiftKey);
      if (picking) cursor.pick();
      else if (onBox && !event.shiftKey) tryOrToast(() => editing.toggle([cursor.currentColumn]));
    });
    element.addEventListener("mousemove", (event) => {
      const cell = this.dragging && cellOf(event);
      if (cell && (cell.row !== cursor.row || cell.column !== cursor.column))
        cursor.moveTo(cell, true);
    });
    document.addEventListener("mouseup", () => {
      this.dragging = false;
    });
    element.addEventListener("dblclick", (event) => {
      if (cellOf(event) && cursor.currentColumn.kind === "comments")
        document.getElementById("comment")?.focus();
    });
  }
}
