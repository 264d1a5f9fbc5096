/** The bar that says what to do during a recheck, a split, second opinions or disputes. */

import { api, ROOT } from "../../api.js";
import { byId, fill, make } from "../../dom.js";
import { pluralize } from "../../format.js";
import { canSortBySimilarity } from "../dialogs/filter-picker.js";
import { openForm } from "../dialogs/form-dialog.js";
import { isUnknown } from "../state/edit-rules.js";
import { repaintOn } from "../state/signal.js";
import { actionButton, toast } from "./messages.js";

/** @typedef {{text: string, action?: string, finish?: () => unknown}} Instruction */

export class InstructionBar {
  /** @type {Category | null} */
  #splitting = null;
  #shown = "";
  #state;
  #views;

  /** @param {State} state @param {import("./view-switcher.js").ViewSwitcher} views */
  constructor(state, views) {
    this.#state = state;
    this.#views = views;
    const { rowList, store, cursor } = state;
    rowList.changed.on((reason) => {
      if (reason !== "filtered") return;
      this.#splitting = null;
      if (rowList.recheck) views.show("gallery");
    });
    const storeChanged = [store.rowsChanged, store.sheetChanged, store.reportChanged];
    repaintOn([...storeChanged, rowList.changed, cursor.changed], () => this.#paint());
  }

  /** @param {Category} category */
  async startSplit(category) {
    await this.#state.rowList.clearFilters({ category: `${category.id}`, scope: "all" });
    this.#splitting = category;
    this.#views.show("gallery");
    this.#paint();
  }

  finish() {
    return this.#instruction()?.finish?.();
  }

  /** @returns {Instruction | null} */
  #instruction() {
    const { rowList, store, cursor } = this.#state;
    const { recheck, filter } = rowList;
    const splitting = this.#splitting;
    const done = () => this.#backToGrid();
    if (store.owedElsewhere !== null && !store.owed.size) {
      return {
        text: "You are asked for second opinions on another sheet. Until you have given them, the tags of those examples and the totals are hidden here too.",
        action: "Give them now",
        finish: () => location.assign(`${ROOT}sheets/${store.owedElsewhere}/?blind=true`),
      };
    }
    if (!store.canEdit) return null;
    if (splitting) {
      const text = `Pick the rows of “${splitting.name}” that belong in a new category: click, or press Space.`;
      const action = `Split off ${pluralize(cursor.picked.size, "row")}`;
      return { text, action, finish: () => this.#split(splitting) };
    }
    if (recheck && rowList.length) {
      const hint = canSortBySimilarity(this.#state) ? "K puts the likeliest first. " : "";
      const text = `Which of these ${pluralize(rowList.length, "row")} have “${recheck.name}”? Click them, or press Space. ${hint}${recheck.definition}`;
      const action = "These have it, the rest do not";
      return { text, action, finish: () => this.#finishRecheck(recheck) };
    }
    if (store.owed.size) {
      const text = `You are asked for a second opinion on ${pluralize(store.owed.size, "row")}. Their tags are hidden: tick what you see, then press Enter, which is final.`;
      const show = () => rowList.clearFilters({ blind: "true" });
      return filter.has("blind") ? { text } : { text, action: "Show them", finish: show };
    }
    if (filter.has("blind")) {
      const text = "You have no second opinions left to give.";
      return { text, action: "Back to all rows", finish: done };
    }
    if (filter.get("disputed") !== "true") return null;
    const text =
      store.report?.disputed === 0
        ? "Every disagreement is settled."
        : "The side panel shows who said what. Set the tags that should stand, then press Enter to settle the row.";
    return { text, action: "Back to all rows", finish: done };
  }

  #paint() {
    const { text, action } = this.#instruction() ?? {};
    if (`${text} ${action}` === this.#shown) return;
    this.#shown = `${text} ${action}`;
    const finish = action && actionButton("button primary", () => this.finish(), action);
    const shortcut = action && make("kbd", {}, "Ctrl+Enter");
    fill(byId("task"), make("span", {}, text), shortcut, finish).hidden = !text;
  }

  async #backToGrid() {
    await this.#state.rowList.clearFilters({ scope: [] });
    this.#views.show("grid");
  }

  /** @param {Category} category */
  async #finishRecheck({ id }) {
    const { editing, rowList } = this.#state;
    await editing.editInBulk(rowList.positions, (row) =>
      isUnknown(row, id) ? [{ example: row.example, category: id, value: false }] : [],
    );
    await this.#backToGrid();
  }

  /** @param {Category} source */
  #split(source) {
    const { cursor, editing, store, feed, outbox } = this.#state;
    if (!cursor.picked.size) return toast("Pick at least one row first.");
    return editing.withSelection((rows) => {
      const examples = rows.map((row) => row.example);
      const path = `categories/${source.id}/split/`;
      openForm("split-dialog", null, async (data) => {
        await outbox.flush();
        await api(path, { name: data.get("name"), sheet: store.sheet.id, examples });
        await feed.poll();
        await this.#backToGrid();
      });
    });
  }
}
