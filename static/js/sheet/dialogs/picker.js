/** Choose from a list by typing a part of the name. */

import { byId, fill, find, make } from "../../dom.js";
import { inTurn } from "../input/key-buffer.js";
import { isComposing } from "../views/comment-box.js";

/** @typedef {{label: string, note?: string, eager?: boolean, choose: () => unknown}} Choice an `eager` one goes before loose matches */

const SHOWN = 10;

/**
 * @param {string} title
 * @param {Choice[]} choices
 * @param {(typed: string) => Choice} [otherwise] offered when no label is exactly what was typed
 */
export function pick(title, choices, otherwise) {
  const dialog = find("#picker", HTMLDialogElement);
  const box = find("#picker-text", HTMLInputElement);
  /** @type {Choice[]} */
  let shown = [];
  let active = 0;

  /** @param {Choice | undefined} choice */
  const choose = (choice) => {
    if (!choice) return;
    dialog.close();
    inTurn(choice.choose);
  };
  const paint = () => {
    shown = matching(choices, box.value.trim(), otherwise);
    const options = shown.map((choice, index) =>
      make(
        "div",
        {
          id: `choice-${index}`,
          role: "option",
          ariaSelected: `${index === active}`,
          onclick: () => choose(choice),
        },
        make("span", { dir: "auto" }, choice.label),
        make("small", {}, choice.note),
      ),
    );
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

/** Names that start with the text come first. @param {Choice[]} choices @param {string} typed @param {(typed: string) => Choice} [otherwise] */
function matching(choices, typed, otherwise) {
  /** @param {string} name */
  const plain = (name) => name.toLowerCase().replaceAll("_", " ");
  const wanted = plain(typed);
  /** @param {Choice} choice */
  const rank = ({ label }) =>
    plain(label) === wanted ? 0 : plain(label).startsWith(wanted) ? 1 : 2;
  const found = choices
    .filter(({ label }) => wanted.split(" ").every((word) => plain(label).includes(word)))
    .sort((one, other) => rank(one) - rank(other))
    .slice(0, SHOWN);
  if (!typed || !otherwise || (found.length && rank(found[0]) === 0)) return found;
  const extra = otherwise(typed);
  return found.toSpliced(
    extra.eager ? found.filter((each) => rank(each) < 2).length : SHOWN,
    0,
    extra,
  );
}
