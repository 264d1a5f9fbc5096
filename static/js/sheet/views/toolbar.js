/** The toolbar: scope, search, the filters in force, progress and export. */

import { button, byId, fill, find, make } from "../../dom.js";
import { count } from "../../format.js";
import { inTurn } from "../input/key-buffer.js";
import { FILTERS } from "../state/row-list.js";
import { repaintOn } from "../state/signal.js";
import { isComposing } from "./comment-box.js";
import { offerExports } from "./export-links.js";
import { attempt } from "./messages.js";

const SEARCH_PAUSE_MS = 150;

/** @param {State} state @param {() => void} backToRows */
export function showToolbar(state, backToRows) {
  const { store, view } = state;
  byId("scope-sample").onclick = () => attempt(() => view.change({ scope: null }).then(backToRows));
  byId("scope-all").onclick = () => attempt(() => view.change({ scope: "all" }).then(backToRows));
  runSearch(view, backToRows);
  offerExports(state);

  repaintOn([view.changed, store.sheetChanged], () => {
    const { sample, size, kind } = store.sheet;
    const all = view.filter.get("scope") === "all";
    fill(byId("scope-sample"), `Sample ${count(sample)}`).ariaPressed = `${!all}`;
    fill(byId("scope-all"), `All ${kind} ${count(size)}`).ariaPressed = `${all}`;
    document
      .getElementById("draw")
      ?.toggleAttribute("hidden", sample >= size || store.sheet.hand_picked);
    fill(byId("filters"), ...filterChips(state, backToRows));
  });

  repaintOn([store.reportChanged, store.sheetChanged], () => {
    const reviewed = store.report?.reviewed ?? 0;
    find(".reviewed", HTMLElement).classList.toggle("unknown", !store.report);
    byId("saturated").hidden = !store.report?.saturated;
    Object.assign(byId("progress"), { max: store.sheet.sample || 1, value: reviewed });
    fill(
      byId("reviewed"),
      make("b", {}, count(reviewed)),
      ` of ${count(store.sheet.sample)} reviewed`,
    );
  });
}

/** @param {State["view"]} view @param {() => void} backToRows */
function runSearch(view, backToRows) {
  const box = find("#search", HTMLInputElement);
  let timer = 0;
  const search = () => {
    clearTimeout(timer);
    const wanted = box.value.trim() || null;
    return attempt(() => wanted !== view.filter.get("search") && view.change({ search: wanted }));
  };
  repaintOn([view.changed], () => {
    if (document.activeElement !== box) box.value = view.filter.get("search") ?? "";
  });
  box.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(search, SEARCH_PAUSE_MS);
  });
  box.addEventListener("keydown", (event) => {
    if (isComposing(event) || !["Enter", "Escape", "ArrowDown"].includes(event.key)) return;
    event.preventDefault();
    if (event.key === "Escape") box.value = "";
    inTurn(() => search().then(backToRows));
  });
}

/** @param {State} state @param {() => void} backToRows */
function filterChips({ store, view }, backToRows) {
  /** @param {string} id */
  const category = (id) => store.sheet.categories.find((each) => `${each.id}` === id)?.name;
  /** @type {Record<string, (value: string) => string | undefined>} */
  const words = {
    category,
    unknown: (id) => `Recheck for ${category(id)}`,
    verdict: (verdict) => verdict.replaceAll("_", " "),
    label: (label) => `Label: ${label}`,
    prediction: (prediction) => `Prediction: ${prediction}`,
    reviewed: (reviewed) => (reviewed === "true" ? "Reviewed" : "Not reviewed"),
    tagged: (tagged) => (tagged === "true" ? "Has a category" : "No category"),
    corrected: (given) => (given === "true" ? "Right label given" : "No right label yet"),
    confirmed: (right) => (right === "true" ? "The model was right" : "Not confirmed"),
    comment: (words) => `Comment: ${words}`,
    blind: (owed) => (owed === "true" ? "Second opinions" : "No second opinion owed"),
    disputed: (disputed) => (disputed === "true" ? "Disputed" : "Not disputed"),
    carried: (carried) => (carried === "true" ? "Carried over" : "Not carried over"),
    judged: (judged) => (judged === "true" ? "Label judged" : "Label not judged yet"),
    position: () => "Rows of a proposed category",
    slice: (rank) => `Slice ${rank}`,
    ordering: (order) =>
      order === "suspect" ? "Suspect labels first" : `Most like ${category(order.slice(5))} first`,
    other_right: (right) => `${right === "true" ? "Right" : "Wrong"} in ${store.against?.name}`,
  };
  const suggested = /^(like\.|suspect$)/.test(view.filter.get("ordering") ?? "");
  const shown = [
    ...FILTERS.filter((name) => view.filter.has(name)),
    ...(suggested ? ["ordering"] : []),
  ];
  return shown.map((name) => {
    const label = [...new Set(view.filter.getAll(name).map(words[name]))].join(
      name === "verdict" ? " or " : " and ",
    );
    const remove = () => attempt(() => view.change({ [name]: null }).then(backToRows));
    return Object.assign(button("chip", remove, `× ${label}`), { title: "Remove this filter" });
  });
}
