/** Choose from a list by typing a part of the name. */

import { byId, fill, find, isComposing, make } from "../../dom.js";
import { runCommand } from "../input/key-buffer.js";

/** @typedef {{label: string, note?: string, preferred?: boolean, choose: () => unknown}} Choice a `preferred` one goes before matches in mid-name */

const MAX_CHOICES = 10;

/**
 * @param {string} title
 * @param {Choice[]} choices
 * @param {(typed: string) => Choice} [fromTyped] offered when no label is exactly what was typed
 */
export function pick(title, choices, fromTyped) {
  const dialog = find("#picker", HTMLDialogElement);
  const box = find("#picker-text", HTMLInputElement);
  /** @type {Choice[]} */
  let shown = [];
  let active = 0;

  /** @param {Choice | undefined} choice */
  const choose = (choice) => {
    if (!choice) return;
    dialog.close();
    runCommand(choice.choose);
  };
  const paint = () => {
    shown = matching(choices, box.value.trim(), fromTyped);
    const options = shown.map((choice, index) => {
      const aria = { id: `choice-${index}`, role: "option", ariaSelected: `${index === active}` };
      const parts = [make("span", { dir: "auto" }, choice.label), make("small", {}, choice.note)];
      return make("div", { ...aria, onclick: () => choose(choice) }, ...parts);
    });
    fill(byId("picker-list"), ...options).hidden = !options.length;
    box.setAttribute("aria-activedescendant", options[active]?.id ?? "");
  };

  box.value = "";
  box.oninput = () => {
    active = 0;
    paint();
  };
  box.onkeydown = (event) => {
    const step = { ArrowDown: 1, ArrowUp: shown.length - 1, Enter: 0 }[event.key];
    if (step === undefined || isComposing(event)) return;
    event.preventDefault();
    if (event.key === "Enter") return choose(shown[active]);
    active = (active + step) % (shown.length || 1);
    paint();
  };
  byId("picker-title").textContent = title;
  paint();
  dialog.showModal();
}

/** @param {string} title @param {Category[]} categories @param {(category: Category) => unknown} choose @param {string} [note] */
export function pickCategory(title, categories, choose, note) {
  /** @param {Category} category */
  const choice = (category) => ({ label: category.name, note, choose: () => choose(category) });
  pick(title, categories.map(choice));
}

/**
 * Names that start with the text come first.
 * @param {Choice[]} choices
 * @param {string} typed
 * @param {(typed: string) => Choice} [fromTyped]
 */
function matching(choices, typed, fromTyped) {
  /** @param {string} name */
  const normalise = (name) => name.toLowerCase().replaceAll("_", " ");
  const query = normalise(typed);
  /** @param {Choice} choice */
  const rank = ({ label }) =>
    normalise(label) === query ? 0 : normalise(label).startsWith(query) ? 1 : 2;
  const matches = choices
    .filter(({ label }) => query.split(" ").every((word) => normalise(label).includes(word)))
    .sort((one, other) => rank(one) - rank(other))
    .slice(0, MAX_CHOICES);
  if (!typed || !fromTyped || (matches.length && rank(matches[0]) === 0)) return matches;
  const extra = fromTyped(typed);
  const index = extra.preferred ? matches.filter((choice) => rank(choice) < 2).length : MAX_CHOICES;
  return matches.toSpliced(index, 0, extra);
}
