/** The toolbar: scope, search, the active filters, progress and export. */

import { button, byId, fill, find, isComposing, make } from "../../dom.js";
import { count } from "../../format.js";
import { runCommand } from "../input/key-buffer.js";
import { categoryName, FILTERS } from "../state/filters.js";
import { repaintOn } from "../state/signal.js";
import { setUpExportLinks } from "./export-links.js";
import { tryOrToast } from "./messages.js";

const SEARCH_DEBOUNCE_MS = 150;

/** @param {State} state @param {() => void} backToRows */
export function showToolbar(state, backToRows) {
  const { store, rowList } = state;
  byId("scope-sample").onclick = () =>
    tryOrToast(() => rowList.change({ scope: null }).then(backToRows));
  byId("scope-all").onclick = () =>
    tryOrToast(() => rowList.change({ scope: "all" }).then(backToRows));
  listenToSearch(rowList, backToRows);
  setUpExportLinks(state);

  repaintOn([rowList.changed, store.sheetChanged], () => {
    const { sample, size, kind, hand_picked } = store.sheet;
    const all = rowList.filter.get("scope") === "all";
    fill(byId("scope-sample"), `Sample ${count(sample)}`).ariaPressed = `${!all}`;
    fill(byId("scope-all"), `All ${kind} ${count(size)}`).ariaPressed = `${all}`;
    document.getElementById("draw")?.toggleAttribute("hidden", sample >= size || hand_picked);
    fill(byId("filters"), ...filterChips(state, backToRows));
  });

  repaintOn([store.reportChanged, store.sheetChanged], () => {
    const { sample } = store.sheet;
    const reviewed = store.report?.reviewed ?? 0;
    find(".reviewed", HTMLElement).classList.toggle("unknown", !store.report);
    byId("saturated").hidden = !store.report?.saturated;
    Object.assign(byId("progress"), { max: sample || 1, value: reviewed });
    fill(byId("reviewed"), make("b", {}, count(reviewed)), ` of ${count(sample)} reviewed`);
  });
}

/** @param {State["rowList"]} rowList @param {() => void} backToRows */
function listenToSearch(rowList, backToRows) {
  const box = find("#search", HTMLInputElement);
  let timer = 0;
  const search = () => {
    clearTimeout(timer);
    const query = box.value.trim() || null;
    return tryOrToast(
      () => query !== rowList.filter.get("search") && rowList.change({ search: query }),
    );
  };
  repaintOn([rowList.changed], () => {
    if (document.activeElement !== box) box.value = rowList.filter.get("search") ?? "";
  });
  box.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(search, SEARCH_DEBOUNCE_MS);
  });
  box.addEventListener("keydown", (event) => {
    if (isComposing(event) || !["Enter", "Escape", "ArrowDown"].includes(event.key)) return;
    event.preventDefault();
    if (event.key === "Escape") box.value = "";
    runCommand(() => search().then(backToRows));
  });
}

/** @param {State} state @param {() => void} backToRows */
function filterChips({ store, rowList }, backToRows) {
  /** @param {string} name @param {string} label */
  const chip = (name, label) => {
    const remove = () => tryOrToast(() => rowList.change({ [name]: null }).then(backToRows));
    return Object.assign(button("chip", remove, `× ${label}`), { title: "Remove this filter" });
  };
  const chips = Object.entries(FILTERS).flatMap(([name, describe]) => {
    const labels = [...new Set(rowList.filter.getAll(name).map((value) => describe(value, store)))];
    return labels.length ? chip(name, labels.join(name === "verdict" ? " or " : " and ")) : [];
  });
  const ordering = rowList.filter.get("ordering") ?? "";
  if (ordering === "suspect") chips.push(chip("ordering", "Suspect labels first"));
  if (ordering.startsWith("like."))
    chips.push(chip("ordering", `Most like ${categoryName(ordering.slice(5), store)} first`));
  return chips;
}
