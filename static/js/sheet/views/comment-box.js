/** The box for a comment. Leaving it saves the text, and a draft survives a reload. */

import { byId, find } from "../../dom.js";
import { inTurn } from "../input/key-buffer.js";
import { repaintOn } from "../state/signal.js";

/** Enter also confirms a word in an input method; Safari reports that only as key code 229. @param {KeyboardEvent} event */
export const isComposing = (event) => event.isComposing || event.keyCode === 229;

export class CommentBox {
  #box = find("#comment", HTMLTextAreaElement);
  /** @type {number | undefined} the row that the text in the box is about */
  #position;
  /** @type {{id?: string, reply_to?: string | null, caption?: string}} an `id` changes that comment */
  #about = {};
  #state;

  /** @param {State} state @param {() => void} backToRows */
  constructor(state, backToRows) {
    this.#state = state;
    const { store, cursor, view, queue } = state;
    repaintOn([cursor.changed, store.rowsChanged, view.changed], () => {
      const current = view.length ? view.positionAt(cursor.row) : undefined;
      if (current === this.#position) return;
      this.#position = current;
      const { text = "", ...about } = JSON.parse(localStorage.getItem(this.#draftName) ?? "{}");
      this.#set(text, about);
    });
    this.#box.addEventListener("input", () => {
      queue.stay();
      localStorage.setItem(
        this.#draftName,
        JSON.stringify({ text: this.#box.value, ...this.#about }),
      );
    });
    // Switching to another window is not leaving the box.
    this.#box.addEventListener("blur", () => document.hasFocus() && this.#save());
    this.#box.addEventListener("keydown", (event) => {
      const entered = event.key === "Enter" && !event.shiftKey;
      if (isComposing(event) || !(entered || event.key === "Escape")) return;
      event.preventDefault();
      const movesOn = entered && !this.#about.caption;
      this.#save();
      backToRows();
      if (movesOn) inTurn(() => queue.finishRow());
    });
  }

  /** @param {RowComment} comment */
  answer({ id, author }) {
    this.#open("", { reply_to: id, caption: `Answering ${author ?? "the comment"}` });
  }

  /** @param {RowComment} comment */
  change({ id, text, reply_to }) {
    this.#open(text, { id, reply_to, caption: "Editing your comment; empty it to withdraw it" });
  }

  get #draftName() {
    return `${this.#state.store.storage}:draft:${this.#position}`;
  }

  /** @param {string} text @param {object} about */
  #open(text, about) {
    this.#save();
    this.#set(text, about);
    this.#box.focus();
  }

  /** @param {string} text @param {object} about */
  #set(text, about) {
    this.#box.value = text;
    this.#about = about;
    Object.assign(byId("comment-about"), {
      textContent: this.#about.caption,
      hidden: !this.#about.caption,
    });
  }

  #save() {
    const { store, editing } = this.#state;
    const row = this.#position === undefined ? undefined : store.row(this.#position);
    if (!row) return;
    editing.comment(row, this.#box.value.trim(), this.#about);
    this.#set("", {});
    localStorage.removeItem(this.#draftName);
  }
}
