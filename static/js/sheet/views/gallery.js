/** The Gallery view: tiles to pick and tag in bulk. Only those near the viewport are drawn. */

import { button, byId, fill, isTyping, make } from "../../dom.js";
import { leaveCommentBox } from "../input/mouse.js";
import { bidiIsolate, singleLine } from "../state/input-formats.js";
import { repaintOn } from "../state/signal.js";
import { isPlaying, playingChanged, playOnce, setAutoplay } from "./audio.js";
import { markTeammate } from "./avatars.js";
import { clampedText } from "./cells.js";
import { picture } from "./images.js";
import { tryOrToast } from "./messages.js";
import { tagChips } from "./row-marks.js";

const SCROLL_DEBOUNCE_MS = 70;
const IMAGE_TILE = { width: 142, height: 196 };
const TEXT_TILE = { width: 236, height: 164 };

/** In a recheck, choosing a tile ticks the category; otherwise it picks the row. @param {State} state */
export function chooseTile({ rowList, cursor, columns, editing }) {
  const column = columns.all.find(
    ({ category }) => category && category.id === rowList.recheck?.id,
  );
  return column ? editing.toggle([column]) : cursor.pick();
}

export class Gallery {
  element = byId("gallery");

  #container = make("div", {
    className: "tiles",
    role: "listbox",
    ariaLabel: "Examples",
    ariaMultiSelectable: "true",
  });
  /** @type {Map<number, HTMLElement>} by index in the row list */
  #tilesByIndex = new Map();
  #timer = 0;
  #size;
  #state;

  /** @param {State} state */
  constructor(state) {
    this.#state = state;
    const { store, rowList, cursor, team } = state;
    this.#size = store.sheet.media_kind === "image" ? IMAGE_TILE : TEXT_TILE;
    this.element.append(this.#container);
    const dataChanged = [store.rowsChanged, store.sheetChanged, rowList.changed];
    repaintOn([...dataChanged, cursor.changed, team.changed, playingChanged], () => this.#paint());
    cursor.changed.on((how) => how === "moved" && this.follow());
    new ResizeObserver(() => this.#paint()).observe(this.element);
    this.element.addEventListener("scroll", () => {
      this.#paint();
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => rowList.loadAround(...this.#visibleRange), SCROLL_DEBOUNCE_MS);
    });
  }

  get steps() {
    const lines = Math.max(1, Math.floor(this.element.clientHeight / this.#size.height));
    return { across: 1, down: this.#perLine, page: this.#perLine * lines };
  }

  follow(takeFocus = false) {
    const { cursor, rowList } = this.#state;
    if (this.element.hidden || !rowList.length) return;
    this.#paint();
    const { height } = this.#size;
    const top = Math.floor(cursor.row / this.#perLine) * height;
    const { scrollTop, clientHeight } = this.element;
    this.element.scrollTop = Math.min(top, Math.max(scrollTop, top + height + 12 - clientHeight));
    this.#paint();
    if (takeFocus || !isTyping())
      this.#tilesByIndex.get(cursor.row)?.focus({ preventScroll: true });
  }

  get #perLine() {
    return Math.max(1, Math.floor(this.#container.clientWidth / this.#size.width));
  }

  /** @returns {[first: number, last: number]} */
  get #visibleRange() {
    const { scrollTop, clientHeight } = this.element;
    const above = Math.floor(scrollTop / this.#size.height);
    const below = Math.floor((scrollTop + clientHeight) / this.#size.height);
    const last = Math.min(this.#state.rowList.length, (below + 2) * this.#perLine) - 1;
    return [Math.max(0, above - 1) * this.#perLine, last];
  }

  #paint() {
    const { rowList, cursor } = this.#state;
    if (this.element.hidden) return;
    const perLine = this.#perLine;
    this.#container.style.height = `${Math.ceil(rowList.length / perLine) * this.#size.height}px`;
    this.#container.hidden = !rowList.length;
    const [first, last] = this.#visibleRange;
    const needed = new Set(Array.from({ length: last - first + 1 }, (_, offset) => first + offset));
    if (rowList.length) needed.add(cursor.row);
    for (const [index, tile] of this.#tilesByIndex) {
      if (!needed.has(index) && this.#tilesByIndex.delete(index)) tile.remove();
    }
    for (const index of needed) {
      const tile = this.#tilesByIndex.get(index) ?? this.#newTile(index);
      tile.style.left = `${((index % perLine) * 100) / perLine}%`;
      tile.style.top = `${Math.floor(index / perLine) * this.#size.height}px`;
      tile.style.width = `calc(${100 / perLine}% - 8px)`;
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
      tryOrToast(() => chooseTile(this.#state));
    };
    this.#tilesByIndex.set(index, tile);
    this.#container.append(tile);
    return tile;
  }

  /** @param {HTMLElement} tile @param {number} index */
  #paintTile(tile, index) {
    const { rowList, cursor, store, team, taskKind } = this.#state;
    const row = rowList.rowAt(index);
    const selected = cursor.selectsRow(index) && cursor.hasSelection;
    tile.ariaSelected = `${Boolean(selected || (rowList.recheck && row?.tags.includes(rowList.recheck.id)))}`;
    tile.tabIndex = index === cursor.row ? 0 : -1;
    tile.classList.toggle("cursor", index === cursor.row);
    const teammate = team.others.find((person) => person.position === row?.position);
    markTeammate(tile, teammate);
    const [body, caption, chips] = tile.children;
    if (tile.dataset.position !== `${row?.position}`) {
      tile.dataset.position = `${row?.position}`;
      fill(body, row?.audio && this.#playButton(index), row ? this.#tileBody(row) : "Loading…");
      fill(caption, ...(row ? taskKind.tileCaption(row, store.sheet) : []));
    }
    const playButton = body.querySelector("button");
    const playing = index === cursor.row && isPlaying();
    const label = playing ? "Pause" : "Play";
    if (playButton && playButton.textContent !== label) playButton.textContent = label;
    playButton?.classList.toggle("playing", playing);
    const done = row?.reviewed && make("span", { className: "row-done" }, "✓");
    const tags = row ? tagChips(row, store.sheet) : [];
    const uncounted = row && row.position >= store.sheet.sample && make("small", {}, "not counted");
    const fresh = make("div", { className: "chips" }, done, ...tags, uncounted);
    if (!fresh.isEqualNode(chips)) chips.replaceWith(fresh);
  }

  /** It plays through the side panel's player, so the tile becomes the current row. @param {number} index */
  #playButton(index) {
    const playTile = async () => {
      leaveCommentBox();
      setAutoplay(false);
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
  #tileBody(row) {
    const { store, columns } = this.#state;
    if (store.sheet.media_kind === "image") return picture(row.thumbnail, "tile-picture", row);
    if (columns.mainInput) return clampedText(singleLine(row.inputs[columns.mainInput]));
    const pairs = columns.inputs
      .slice(0, 8)
      .map((name) => `${name}: ${bidiIsolate(singleLine(row.inputs[name]))}`);
    return clampedText([row.example, ...pairs].join(" · "));
  }
}
