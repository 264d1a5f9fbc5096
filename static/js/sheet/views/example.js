/** One example in full. The side panel and Focus both show this. */

import { button, make } from "../../dom.js";
import { toText } from "../../format.js";
import { zoom } from "../dialogs/zoom.js";
import { parseChat, probabilitiesOf } from "../state/input-formats.js";
import { audioPlayer } from "./audio.js";
import { confidenceOf, otherPrediction } from "./cells.js";
import { picture } from "./images.js";

const MAX_INPUTS = 200;
const MAX_PROBABILITIES = 5;

/** @param {string} name @param {Child[]} value */
export function field(name, ...value) {
  const content = make("div", { dir: "auto" }, ...value);
  return make("div", { className: "field" }, make("small", {}, name), content);
}

/** @param {Row} row */
export function heading({ position, example }) {
  const id = make("small", { title: example }, `id ${example}`);
  return make("div", { className: "heading" }, make("h2", {}, `Row ${position + 1}`), id);
}

/** The image or audio, and the main input. @param {Row} row @param {State} state */
export function mainFields(row, { store, columns }) {
  const main = columns.mainInput && inputField(columns.mainInput, row);
  if (main) main.classList.add("main");
  const image = store.sheet.media_kind === "image" && picture(row.image, "picture", row);
  const zoomable = image && row.image && button("plain zoomable", () => zoom(row), image);
  if (zoomable) zoomable.title = "Zoom (Z)";
  return [zoomable || image, ...(row.audio ? audioPlayer(row.audio) : []), main];
}

/** The label, the prediction and the other inputs. @param {Row} row @param {State} state */
export function detailFields(row, { store: { sheet, against }, columns, taskKind }) {
  const probabilities = probabilitiesOf(row);
  const shownElsewhere = new Set([columns.mainInput, ...probabilities.map(({ column }) => column)]);
  const others = columns.inputs.filter((name) => !shownElsewhere.has(name)).slice(0, MAX_INPUTS);
  const [label, prediction] = taskKind.labelAndPrediction(row, sheet);
  const [other, className] = otherPrediction(row);
  const pair = [
    row.label && field("Label", label),
    (row.label || row.prediction) && field("Prediction", prediction, " ", confidenceOf(row)),
    against && field(`In ${against.name}`, make("b", { className }, other)),
  ];
  return [
    make("div", { className: "pair" }, ...pair, ...taskKind.extraFields(row, sheet)),
    probabilities.length > 0 &&
      field("Top probabilities", ...probabilities.slice(0, MAX_PROBABILITIES).map(probabilityBar)),
    ...others.map((name) => inputField(name, row)),
  ];
}

/** @param {{name: string, value: number}} probability */
function probabilityBar({ name, value }) {
  const parts = [make("progress", { value, ariaLabel: name }), make("small", {}, value.toFixed(2))];
  return make("div", { className: "probability" }, make("span", {}, name), ...parts);
}

/** @param {string} name @param {Row} row */
function inputField(name, row) {
  const value = row.inputs[name];
  const messages = parseChat(value)?.map(({ role, content }) => {
    const isUser = /^(user|human|customer)$/i.test(role);
    return make("div", { className: isUser ? "turn asking" : "turn" }, field(role, content));
  });
  const lines =
    Array.isArray(value) && value.every((item) => typeof item === "string") && value.join("\n");
  return field(name, ...(messages ?? [lines || toText(value)]));
}
