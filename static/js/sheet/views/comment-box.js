/** The box for a comment. Leaving it saves the text, and a draft survives a reload. */

import { byId, find, isComposing, showText } from "../../dom.js";
import { runCommand } from "../input/key-buffer.js";
import { repaintOn } from "../state/signal.js";

export class CommentBox {
  #box = find("#comment", HTMLTextAreaElement);
  /** @type {number | undefined} the row that the text in the box is about */
  #position;
  /** @type {{id?: string, reply_to?: string | null, caption?: string}} with an `id`, that comment is being edited */
  #target = {};
  #state;

  /** @param {State} state @param {() => void} backToRows */
  constructor(state, backToRows) {
    this.#state = state;
    const { store, cursor, rowList, queue } = state;
    repaintOn([cursor.changed, store.rowsChanged, rowList.changed], () => {
      const current = rowList.length ? cursor.position : undefined;
      if (current === this.#position) return;
      this.#position = current;
      const { text = "", ...target } = JSON.parse(localStorage.getItem(this.#draftKey) ?? "{}");
      this.#set(text, target);
    });
    this.#box.addEventListener("input", () => {
      queue.keepCurrentRow();
      const draft = { text: this.#box.value, ...this.#target };
      localStorage.setItem(this.#draftKey, JSON.stringify(draft));
    });
    // Switching to another window is not leaving the box.
    this.#box.addEventListener("blur", () => document.hasFocus() && this.#save());
    this.#box.addEventListener("keydown", (event) => {
      const entered = event.key === "Enter" && !event.shiftKey;
      if (isComposing(event) || !(entered || event.key === "Escape")) return;
      event.preventDefault();
      const movesOn = entered && !this.#target.caption;
      this.#save();
      backToRows();
      if (movesOn) runCommand(() => queue.finishRow());
    });
  }

  /** @param {RowComment} comment */
  reply({ id, author }) {
    this.#open("", { reply_to: id, caption: `Answering ${author ?? "the comment"}` });
  }

  /** @param {RowComment} comment */
  edit({ id, text, reply_to }) {
    this.#open(text, { id, reply_to, caption: "Editing your comment; empty it to withdraw it" });
  }

  get #draftKey() {
    return `${this.#state.store.storage}:draft:${this.#position}`;
  }

  /** @param {string} text @param {object} target */
  #open(text, target) {
    this.#save();
    this.#set(text, target);
    this.#box.focus();
  }

  /** @param {string} text @param {object} target */
  #set(text, target) {
    this.#box.value = text;
    this.#target = target;
    showText(byId("comment-about"), this.#target.caption);
  }

  #save() {
    const { store, editing } = this.#state;
    const row = this.#position === undefined ? undefined : store.row(this.#position);
    if (!row) return;
    editing.comment(row, this.#box.value.trim(), this.#target);
    this.#set("", {});
    localStorage.removeItem(this.#draftKey);
  }
}
