/** A few examples that the model got right, of the label's class and of the predicted one. */

import { api } from "../../api.js";
import { fill, make } from "../../dom.js";
import { gist } from "../state/input-formats.js";
import { clamped } from "./cells.js";
import { field } from "./example.js";
import { picture } from "./images.js";

const SHOWN_TEXTS = 3;
/** @type {Map<string, Promise<Example[]>>} */
const fetched = new Map();

/** @param {string} label @param {State} state */
function examplesOf(label, { store }) {
  const found =
    fetched.get(label) ??
    api(`${store.path}references/?${new URLSearchParams({ label })}`).then(
      (answer) => answer.results,
      () => {
        fetched.delete(label);
        return [];
      },
    );
  fetched.set(label, found);
  return found;
}

/** @param {Row} row */
const classesOf = (row) =>
  [...new Set([row.label, row.prediction])].filter((name) => name && name.length <= 200);

/** @param {Row | undefined} row @param {State} state */
export function preloadReferences(row, state) {
  for (const label of row && state.taskKind.showsCorrectExamples ? classesOf(row) : [])
    examplesOf(label, state);
}

/** Elements that fill themselves in. @param {Row} row @param {State} state */
export function references(row, state) {
  const { media_kind } = state.store.sheet;
  const { mainInput } = state.columns;
  /** @param {Example[]} examples */
  const shown = (examples) => {
    if (media_kind === "image")
      return examples.map((each) => picture(each.thumbnail, "thumbnail", each));
    const few = examples.slice(0, SHOWN_TEXTS);
    if (media_kind === "audio")
      return few.map(
        ({ audio }) => audio && make("audio", { src: audio, controls: true, preload: "none" }),
      );
    return few.map(({ inputs }) => clamped(gist(inputs[mainInput ?? ""])));
  };
  if (!state.taskKind.showsCorrectExamples || (!media_kind && !mainInput)) return [];
  return classesOf(row).map((label) => {
    const holder = make("div", { className: `references ${media_kind ?? "text"}`, hidden: true });
    examplesOf(label, state).then((examples) => {
      fill(holder, field(`Correct examples of ${label}`, ...shown(examples))).hidden =
        !examples.length;
    });
    return holder;
  });
}
