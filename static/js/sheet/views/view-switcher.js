/** Switch between the Grid, Focus and Gallery views. The URL names the current one. */

import { byId } from "../../dom.js";
import { writeUrl } from "../state/row-list.js";
import { Signal } from "../state/signal.js";
import { Focus } from "./focus.js";
import { Gallery } from "./gallery.js";
import { Grid } from "./grid.js";

const VIEW_NAMES = ["grid", "focus", "gallery"];

export class ViewSwitcher {
  changed = new Signal();
  current = "grid";

  /** @type {Record<string, SheetView>} */
  #views;
  #grid;
  #cursor;

  /** @param {State} state */
  constructor(state) {
    this.#cursor = state.cursor;
    this.#grid = new Grid(state);
    this.#views = { grid: this.#grid, focus: new Focus(state), gallery: new Gallery(state) };
    for (const name of VIEW_NAMES) byId(`view-${name}`).onclick = () => this.show(name);
    const requested = new URLSearchParams(location.search).get("view") ?? "";
    this.show(VIEW_NAMES.includes(requested) ? requested : "grid");
  }

  get steps() {
    return this.#views[this.current].steps;
  }

  /** Whether the cursor can go to this column without scrolling. @param {Column} column */
  shows(column) {
    return this.current !== "grid" || this.#grid.shows(column);
  }

  backToRows = () => this.#views[this.current].follow(true);

  /** @param {string} name */
  show(name) {
    this.current = byId("workspace").dataset.view = name;
    for (const other of VIEW_NAMES) {
      this.#views[other].element.hidden = other !== name;
      byId(`view-${other}`).ariaPressed = `${other === name}`;
    }
    writeUrl(["view"], name === "grid" ? [] : [["view", name]]);
    this.#cursor.enterView(name === "focus");
    for (const shown of Object.values(this.#views)) shown.follow(true);
    // The grid needs a frame to learn its size again.
    requestAnimationFrame(() => this.#views[this.current].follow());
    this.changed.send();
  }

  /** @param {number} step */
  cycle(step) {
    const index = VIEW_NAMES.indexOf(this.current) + step + VIEW_NAMES.length;
    this.show(VIEW_NAMES[index % VIEW_NAMES.length]);
  }
}
