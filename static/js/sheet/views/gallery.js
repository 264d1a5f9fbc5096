/** Gallery: tiles to pick and tag in bulk. Only those near the window exist. */

import { button, byId, fill, isTyping, make } from "../../dom.js";
import { leaveCommentBox } from "../input/mouse.js";
import { gist, isolated } from "../state/input-formats.js";
import { repaintOn } from "../state/signal.js";
import { isPlaying, playingChanged, playOnce, stopAutoplay } from "./audio.js";
import { markPerson } from "./avatars.js";
import { clamped } from "./cells.js";
import { picture } from "./images.js";
import { attempt } from "./messages.js";
import { tagChips } from "./row-marks.js";

const SETTLE_MS = 70;

/** In a recheck, choosing a tile says that it has the category; otherwise it is picked. @param {State} state */
export function chooseTile({ view, cursor, columns, editing }) {
  const column = columns.all.find(({ category }) => category && category.id === view.recheck?.id);
  return column ? editing.toggle([column]) : cursor.pick();
}

export class Gallery {
  element = byId("gallery");

  #tiles = make("div", {
    className: "tiles",
    role: "listbox",
    ariaLabel: "Examples",
    ariaMultiSelectable: "true",
  });
  /** @type {Map<number, HTMLElement>} by index in the view */
  #drawn = new Map();
  #timer = 0;
  #size;
  #state;

  /** @param {State} state */
  constructor(state) {
    this.#state = state;
    const { store, view, cursor, team } = state;
    this.#size =
      store.sheet.media_kind === "image"
        ? { width: 142, height: 196 }
        : { width: 236, height: 164 };
    this.element.append(this.#tiles);
    repaintOn(
      [
        store.rowsChanged,
        store.sheetChanged,
        view.changed,
        cursor.changed,
        team.changed,
        playingChanged,
      ],
      () => this.#paint(),
    );
    cursor.changed.on((how) => how === "moved" && this.follow());
    new ResizeObserver(() => this.#paint()).observe(this.element);
    this.element.addEventListener("scroll", () => {
      this.#paint();
      clearTimeout(this.#timer);
      this.#timer = setTimeout(
        () => view.loadAround(this.#window.first, this.#window.last),
        SETTLE_MS,
      );
    });
  }

  get steps() {
    const lines = Math.max(1, Math.floor(this.element.clientHeight / this.#size.height));
    return { across: 1, down: this.#perLine, page: this.#perLine * lines };
  }

  follow(takeFocus = false) {
    const { cursor, view } = this.#state;
    if (this.element.hidden || !view.length) return;
    this.#paint();
    const { height } = this.#size;
    const top = Math.floor(cursor.row / this.#perLine) * height;
    const { scrollTop, clientHeight } = this.element;
    this.element.scrollTop = Math.min(top, Math.max(scrollTop, top + height + 12 - clientHeight));
    this.#paint();
    if (takeFocus || !isTyping()) this.#drawn.get(cursor.row)?.focus({ preventScroll: true });
  }

  get #perLine() {
    return Math.max(1, Math.floor(this.#tiles.clientWidth / this.#size.width));
  }

  get #window() {
    const { scrollTop, clientHeight } = this.element;
    const [above, below] = [scrollTop, scrollTop + clientHeight].map((y) =>
      Math.floor(y / this.#size.height),
    );
    const last = Math.min(this.#state.view.length, (below + 2) * this.#perLine) - 1;
    return { first: Math.max(0, above - 1) * this.#perLine, last };
  }

  #paint() {
    const { view, cursor } = this.#state;
    if (this.element.hidden) return;
    const perLine = this.#perLine;
    this.#tiles.style.height = `${Math.ceil(view.length / perLine) * this.#size.height}px`;
    this.#tiles.hidden = !view.length;
    const { first, last } = this.#window;
    const wanted = new Set(Array.from({ length: last - first + 1 }, (_, offset) => first + offset));
    if (view.length) wanted.add(cursor.row);
    for (const [index, tile] of this.#drawn) {
      if (!wanted.has(index) && this.#drawn.delete(index)) tile.remove();
    }
    for (const index of wanted) {
      const tile = this.#drawn.get(index) ?? this.#newTile(index);
      const [left, top] = [
        ((index % perLine) * 100) / perLine,
        Math.floor(index / perLine) * this.#size.height,
      ];
      Object.assign(tile.style, {
        left: `${left}%`,
        top: `${top}px`,
        width: `calc(${100 / perLine}% - 8px)`,
      });
      this.#paintTile(tile, index);
    }
  }

  /** @param {number} index */
  #newTile(index) {
    const { cursor } = this.#state;
    const parts = ["tile-subject", "tile-caption", "chips"].map((className) =>
      make("div", { className }),
    );
    const tile = make("div", { className: "tile", role: "option" }, ...parts);
    tile.style.height = `${this.#size.height - 8}px`;
    tile.onmousedown = (event) => {
      if (event.button !== 0) return;
      leaveCommentBox();
      cursor.moveTo({ row: index }, event.shiftKey);
      attempt(() => chooseTile(this.#state));
    };
    this.#drawn.set(index, tile);
    this.#tiles.append(tile);
    return tile;
  }

  /** @param {HTMLElement} tile @param {number} index */
  #paintTile(tile, index) {
    const { view, cursor, store, team, taskKind } = this.#state;
    const row = view.rowAt(index);
    const selected = cursor.selectsRow(index) && (cursor.picked.size || cursor.selectedCount > 1);
    tile.ariaSelected = `${Boolean(selected || (view.recheck && row?.tags.includes(view.recheck.id)))}`;
    tile.tabIndex = index === cursor.row ? 0 : -1;
    tile.classList.toggle("cursor", index === cursor.row);
    markPerson(
      tile,
      team.others.find((person) => person.position === row?.position),
    );
    const [subject, caption, chips] = tile.children;
    if (tile.dataset.position !== `${row?.position}`) {
      tile.dataset.position = `${row?.position}`;
      fill(subject, row?.audio && this.#playButton(index), row ? this.#subject(row) : "Loading…");
      fill(caption, ...(row ? taskKind.tileCaption(row, store.sheet) : []));
    }
    const playButton = subject.querySelector("button");
    const playing = index === cursor.row && isPlaying();
    const label = playing ? "Pause" : "Play";
    if (playButton && playButton.textContent !== label) playButton.textContent = label;
    playButton?.classList.toggle("playing", playing);
    const marks = row
      ? [
          row.reviewed && make("span", { className: "row-done" }, "✓"),
          ...tagChips(row, store.sheet),
        ]
      : [];
    const uncounted = row && row.position >= store.sheet.sample && make("small", {}, "not counted");
    const fresh = make("div", { className: "chips" }, ...marks, uncounted);
    if (!fresh.isEqualNode(chips)) chips.replaceWith(fresh);
  }

  /** It plays through the side panel's player, so the tile becomes the current row. @param {number} index */
  #playButton(index) {
    const playTile = async () => {
      leaveCommentBox();
      stopAutoplay();
      this.#state.cursor.moveTo({ row: index });
      // The panel repaints first.
      await null;
      playOnce();
    };
    const control = button("button tile-play", playTile);
    control.tabIndex = -1;
    control.onmousedown = (event) => {
      event.preventDefault();
      event.stopPropagation();
    };
    return control;
  }

  /** @param {Row} row */
  #subject(row) {
    const { store, columns } = this.#state;
    if (store.sheet.media_kind === "image") return picture(row.thumbnail, "tile-picture", row);
    if (columns.mainInput) return clamped(gist(row.inputs[columns.mainInput]));
    const pairs = columns.inputs
      .slice(0, 8)
      .map((name) => `${name}: ${isolated(gist(row.inputs[name]))}`);
    return clamped([row.example, ...pairs].join(" · "));
  }
}
