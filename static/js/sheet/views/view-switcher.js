/** The three views of the sheet. They share the cursor and the keys, and the URL names the one on show. */

import { byId } from "../../dom.js";
import { writeUrl } from "../state/row-list.js";
import { Signal } from "../state/signal.js";
import { Focus } from "./focus.js";
import { Gallery } from "./gallery.js";
import { Grid } from "./grid.js";

const NAMES = ["grid", "focus", "gallery"];

export class Stage {
  changed = new Signal();
  name = "grid";

  /** @type {Record<string, Layout>} */
  #layouts;
  #grid;
  #cursor;

  /** @param {State} state */
  constructor(state) {
    this.#cursor = state.cursor;
    this.#grid = new Grid(state);
    this.#layouts = { grid: this.#grid, focus: new Focus(state), gallery: new Gallery(state) };
    for (const name of NAMES) byId(`view-${name}`).onclick = () => this.show(name);
    const asked = new URLSearchParams(location.search).get("view") ?? "";
    this.show(NAMES.includes(asked) ? asked : "grid");
  }

  get steps() {
    return this.#layouts[this.name].steps;
  }

  /** Whether the cursor can go to this column without scrolling. @param {Column} column */
  shows(column) {
    return this.name !== "grid" || this.#grid.shows(column);
  }

  backToRows = () => this.#layouts[this.name].follow(true);

  /** @param {string} name */
  show(name) {
    this.name = byId("workspace").dataset.view = name;
    for (const each of NAMES) {
      this.#layouts[each].element.hidden = each !== name;
      byId(`view-${each}`).ariaPressed = `${each === name}`;
    }
    writeUrl(["view"], name === "grid" ? [] : [["view", name]]);
    this.#cursor.enterView(name === "focus");
    for (const layout of Object.values(this.#layouts)) layout.follow(true);
    // The grid needs a frame to learn its size again.
    requestAnimationFrame(() => this.#layouts[this.name].follow());
    this.changed.send();
  }

  /** @param {number} step */
  cycle(step) {
    this.show(NAMES.at((NAMES.indexOf(this.name) + step) % NAMES.length) ?? "grid");
  }
}
