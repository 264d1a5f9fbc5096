/** The bar that leads through a pass over some rows: a recheck, a split, second opinions or disputes. */

import { api, ROOT } from "../../api.js";
import { button, byId, fill, make } from "../../dom.js";
import { counted } from "../../format.js";
import { hasLikeness } from "../dialogs/filter-picker.js";
import { openForm } from "../dialogs/form-dialog.js";
import { isUnknown } from "../state/edit-rules.js";
import { repaintOn } from "../state/signal.js";
import { attempt, toast } from "./messages.js";

/** @typedef {{words: string, action?: string, finish?: () => unknown}} Step */

export class Task {
  /** @type {Category | null} */
  #splitting = null;
  #shown = "";
  #state;
  #stage;

  /** @param {State} state @param {import("./view-switcher.js").Stage} stage */
  constructor(state, stage) {
    this.#state = state;
    this.#stage = stage;
    const { view, store, cursor } = state;
    view.changed.on((how) => {
      if (how !== "filtered") return;
      this.#splitting = null;
      if (view.recheck) stage.show("gallery");
    });
    repaintOn(
      [view.changed, store.rowsChanged, store.sheetChanged, store.reportChanged, cursor.changed],
      () => this.#paint(),
    );
  }

  /** @param {Category} category */
  async startSplit(category) {
    await this.#state.view.clearFilters({ category: `${category.id}`, scope: "all" });
    this.#splitting = category;
    this.#stage.show("gallery");
    this.#paint();
  }

  finish() {
    return this.#step()?.finish?.();
  }

  /** @returns {Step | null} */
  #step() {
    const { view, store, cursor } = this.#state;
    const { recheck, filter } = view;
    const splitting = this.#splitting;
    const done = () => this.#leave();
    if (store.owedElsewhere !== null && !store.owed.size) {
      return {
        words:
          "You are asked for second opinions on another sheet. Until you have given them, the tags of those examples and the totals are hidden here too.",
        action: "Give them now",
        finish: () => location.assign(`${ROOT}sheets/${store.owedElsewhere}/?blind=true`),
      };
    }
    if (!store.canEdit) return null;
    if (splitting) {
      const words = `Pick the rows of “${splitting.name}” that belong in a new category: click, or press Space.`;
      return {
        words,
        action: `Split off ${counted(cursor.picked.size, "row")}`,
        finish: () => this.#split(splitting),
      };
    }
    if (recheck && view.length) {
      const hint = hasLikeness(this.#state) ? "K puts the likeliest first. " : "";
      const words = `Which of these ${counted(view.length, "row")} have “${recheck.name}”? Click them, or press Space. ${hint}${recheck.definition}`;
      return {
        words,
        action: "These have it, the rest do not",
        finish: () => this.#settle(recheck),
      };
    }
    if (store.owed.size) {
      const words = `You are asked for a second opinion on ${counted(store.owed.size, "row")}. Their tags are hidden: tick what you see, then press Enter, which is final.`;
      const show = () => view.clearFilters({ blind: "true" });
      return filter.has("blind") ? { words } : { words, action: "Show them", finish: show };
    }
    if (filter.has("blind")) {
      const words = "You have no second opinions left to give.";
      return { words, action: "Back to all rows", finish: done };
    }
    if (filter.get("disputed") !== "true") return null;
    const words =
      store.report?.disputed === 0
        ? "Every disagreement is settled."
        : "The side panel shows who said what. Set the tags that should stand, then press Enter to settle the row.";
    return { words, action: "Back to all rows", finish: done };
  }

  #paint() {
    const step = this.#step();
    const shown = `${step?.words} ${step?.action}`;
    if (shown === this.#shown) return;
    this.#shown = shown;
    const action =
      step?.action && button("button primary", () => attempt(() => this.finish()), step.action);
    fill(
      byId("task"),
      make("span", {}, step?.words),
      action && make("kbd", {}, "Ctrl+Enter"),
      action,
    ).hidden = !step;
  }

  async #leave() {
    await this.#state.view.clearFilters({ scope: [] });
    this.#stage.show("grid");
  }

  /** @param {Category} category */
  async #settle({ id }) {
    const { editing, view } = this.#state;
    /** @param {Row} row */
    const no = (row) =>
      isUnknown(row, id) ? [{ example: row.example, category: id, value: false }] : [];
    await editing.withRows(view.positions, (rows) => editing.edit(rows, no, false));
    await this.#leave();
  }

  /** @param {Category} source */
  #split(source) {
    const { cursor, editing, store, feed, outbox } = this.#state;
    if (!cursor.picked.size) return toast("Pick at least one row first.");
    return editing.withSelection((rows) => {
      const examples = rows.map((row) => row.example);
      openForm(
        "split-dialog",
        () => {},
        async (data) => {
          await outbox.drained();
          await api(`categories/${source.id}/split/`, {
            name: data.get("name"),
            sheet: store.sheet.id,
            examples,
          });
          await feed.poll();
          await this.#leave();
        },
      );
    });
  }
}
