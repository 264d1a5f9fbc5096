/** Focus: one example, large. */

import { byId, fill, isTyping, make } from "../../dom.js";
import { repaintOn } from "../state/signal.js";
import { play } from "./audio.js";
import { references } from "./correct-examples.js";
import { outcome, subject } from "./example.js";

export class Focus {
  element = byId("focus");
  steps = { across: 1, down: 1, page: 10 };

  /** @type {number | undefined} */
  #shown;
  #state;

  /** @param {State} state */
  constructor(state) {
    this.#state = state;
    repaintOn([state.cursor.changed, state.store.rowsChanged, state.view.changed], () =>
      this.#paint(),
    );
  }

  follow(takeFocus = false) {
    this.#paint();
    if (!this.element.hidden && (takeFocus || !isTyping())) this.element.focus();
  }

  #paint() {
    const row = this.element.hidden ? undefined : this.#state.cursor.current;
    if (row?.position === this.#shown) return;
    this.#shown = row?.position;
    if (!row) return this.element.replaceChildren();
    // A button of the last row may have the focus.
    if (this.element.contains(document.activeElement)) this.element.focus();
    fill(
      this.element,
      make("div", { className: "subject stack" }, ...subject(row, this.#state)),
      make(
        "div",
        { className: "stack" },
        ...outcome(row, this.#state),
        ...references(row, this.#state),
      ),
    ).scrollTo(0, 0);
    play();
  }
}
