/** The Focus view: one example at a time, at full size. */

import { byId, fill, isTyping, make } from "../../dom.js";
import { repaintOn } from "../state/signal.js";
import { autoplayNewRow } from "./audio.js";
import { correctExamples } from "./correct-examples.js";
import { detailFields, mainFields } from "./example.js";

export class Focus {
  element = byId("focus");
  steps = { across: 1, down: 1, page: 10 };

  /** @type {number | undefined} */
  #shownPosition;
  #state;

  /** @param {State} state */
  constructor(state) {
    this.#state = state;
    const { cursor, store, rowList } = state;
    repaintOn([cursor.changed, store.rowsChanged, rowList.changed], () => this.#paint());
  }

  follow(takeFocus = false) {
    this.#paint();
    if (!this.element.hidden && (takeFocus || !isTyping())) this.element.focus();
  }

  #paint() {
    const row = this.element.hidden ? undefined : this.#state.cursor.current;
    if (row?.position === this.#shownPosition) return;
    this.#shownPosition = row?.position;
    if (!row) return this.element.replaceChildren();
    // The focus may be on a button that is about to be removed.
    if (this.element.contains(document.activeElement)) this.element.focus();
    const input = make("div", { className: "subject stack" }, ...mainFields(row, this.#state));
    const details = [...detailFields(row, this.#state), ...correctExamples(row, this.#state)];
    fill(this.element, input, make("div", { className: "stack" }, ...details)).scrollTo(0, 0);
    autoplayNewRow();
  }
}
