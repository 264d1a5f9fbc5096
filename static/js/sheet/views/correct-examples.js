/** A few examples that the model got right, of the label's class and of the predicted one. */

import { api } from "../../api.js";
import { fill, make } from "../../dom.js";
import { singleLine } from "../state/input-formats.js";
import { clampedText } from "./cells.js";
import { field } from "./example.js";
import { picture } from "./images.js";

const MAX_NON_IMAGES = 3;
/** @type {Map<string, Promise<Example[]>>} */
const cache = new Map();

/** @param {string} label @param {State} state */
function fetchExamples(label, { store }) {
  const path = `${store.path}references/?${new URLSearchParams({ label })}`;
  const request = cache.get(label) ?? api(path).then(({ results }) => results);
  cache.set(label, request);
  return request.catch(() => {
    cache.delete(label);
    return [];
  });
}

/** @param {Row} row */
const classesOf = (row) =>
  [...new Set([row.label, row.prediction])].filter((name) => name && name.length <= 200);

/** @param {Row | undefined} row @param {State} state */
export function preloadCorrectExamples(row, state) {
  for (const label of row && state.taskKind.showsCorrectExamples ? classesOf(row) : [])
    fetchExamples(label, state);
}

/** One element for each class, which is filled once its examples have loaded. @param {Row} row @param {State} state */
export function correctExamples(row, state) {
  const { media_kind } = state.store.sheet;
  const { mainInput } = state.columns;
  /** @param {Example[]} examples */
  const render = (examples) => {
    if (media_kind === "image")
      return examples.map((example) => picture(example.thumbnail, "thumbnail", example));
    const few = examples.slice(0, MAX_NON_IMAGES);
    if (media_kind === "audio")
      return few.map(
        ({ audio }) => audio && make("audio", { src: audio, controls: true, preload: "none" }),
      );
    return few.map(({ inputs }) => clampedText(singleLine(inputs[mainInput ?? ""])));
  };
  if (!state.taskKind.showsCorrectExamples || (!media_kind && !mainInput)) return [];
  const className = `references ${media_kind ?? "text"}`;
  return classesOf(row).map((label) => {
    const container = make("div", { className, hidden: true });
    fetchExamples(label, state).then((examples) => {
      fill(container, field(`Correct examples of ${label}`, ...render(examples))).hidden =
        !examples.length;
    });
    return container;
  });
}
