/** One example, set out for reading. The side panel and Focus both show this. */

import { button, make } from "../../dom.js";
import { text } from "../../format.js";
import { zoom } from "../dialogs/zoom.js";
import { probabilitiesOf, turnsOf } from "../state/input-formats.js";
import { soundOf } from "./audio.js";
import { confidenceOf, otherAnswer } from "./cells.js";
import { picture } from "./images.js";

const SHOWN_INPUTS = 200;
const SHOWN_PROBABILITIES = 5;

/** @param {string} name @param {import("../../dom.js").Child[]} value */
export const field = (name, ...value) =>
  make(
    "div",
    { className: "field" },
    make("small", {}, name),
    make("div", { dir: "auto" }, ...value),
  );

/** @param {Row} row */
export const heading = (row) =>
  make(
    "div",
    { className: "heading" },
    make("h2", {}, `Row ${row.position + 1}`),
    make("small", { title: row.example }, `id ${row.example}`),
  );

/** What the model was given. @param {Row} row @param {State} state */
export function subject(row, { store, columns }) {
  const main = columns.mainInput && inputField(columns.mainInput, row);
  if (main) main.classList.add("main");
  const image = store.sheet.media_kind === "image" && picture(row.image, "picture", row);
  return [
    image &&
      (row.image
        ? Object.assign(
            button("plain zoomable", () => zoom(row), image),
            { title: "Zoom (Z)" },
          )
        : image),
    ...(row.audio ? soundOf(row.audio) : []),
    main,
  ];
}

/** What it should have said, what it said, and the other inputs. @param {Row} row @param {State} state */
export function outcome(row, { store, columns, taskKind }) {
  const probabilities = probabilitiesOf(row);
  const shownElsewhere = new Set([columns.mainInput, ...probabilities.map(({ column }) => column)]);
  const others = columns.inputs.filter((name) => !shownElsewhere.has(name)).slice(0, SHOWN_INPUTS);
  return [
    labelAndPrediction(row, store, taskKind),
    probabilities.length > 0 &&
      field("Top probabilities", ...probabilities.slice(0, SHOWN_PROBABILITIES).map(bar)),
    ...others.map((name) => inputField(name, row)),
  ];
}

/** @param {Row} row @param {State["store"]} store @param {TaskKind} taskKind */
function labelAndPrediction(row, { sheet, against }, taskKind) {
  const [other, className] = otherAnswer(row);
  const [label, prediction] = taskKind.labelAndPrediction(row, sheet);
  return make(
    "div",
    { className: "pair" },
    row.label && field("Label", label),
    (row.label || row.prediction) && field("Prediction", prediction, " ", confidenceOf(row)),
    against && field(`In ${against.name}`, make("b", { className }, other)),
    ...taskKind.extraFields(row, sheet),
  );
}

/** @param {{name: string, value: number}} probability */
const bar = ({ name, value }) =>
  make(
    "div",
    { className: "probability" },
    make("span", {}, name),
    make("progress", { value, ariaLabel: name }),
    make("small", {}, value.toFixed(2)),
  );

/** @param {string} name @param {Row} row */
function inputField(name, row) {
  const value = row.inputs[name];
  const turns = turnsOf(value)?.map(({ role, content }) => {
    const asking = /^(user|human|customer)$/i.test(role);
    return make("div", { className: asking ? "turn asking" : "turn" }, field(role, content));
  });
  const lines =
    Array.isArray(value) && value.every((each) => typeof each === "string") && value.join("\n");
  return field(name, ...(turns ?? [lines || text(value)]));
}
