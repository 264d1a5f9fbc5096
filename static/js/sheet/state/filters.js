/** The filters that a sheet can have, by their names in REST, and the text that describes each. */

/** @typedef {(value: string, store: State["store"]) => string | undefined} Describe */

/** @param {string} ifTrue @param {string} ifFalse @returns {Describe} */
const flag = (ifTrue, ifFalse) => (value) => (value === "true" ? ifTrue : ifFalse);

/** @type {Describe} */
export const categoryName = (id, { sheet }) =>
  sheet.categories.find((category) => `${category.id}` === id)?.name;

/** @type {Record<string, Describe>} */
export const FILTERS = {
  category: categoryName,
  unknown: (id, store) => `Recheck for ${categoryName(id, store)}`,
  verdict: (verdict) => verdict.replaceAll("_", " "),
  label: (label) => `Label: ${label}`,
  prediction: (prediction) => `Prediction: ${prediction}`,
  reviewed: flag("Reviewed", "Not reviewed"),
  tagged: flag("Has a category", "No category"),
  comment: (words) => `Comment: ${words}`,
  corrected: flag("Right label given", "No right label yet"),
  confirmed: flag("The model was right", "Not confirmed"),
  blind: flag("Second opinions", "No second opinion owed"),
  disputed: flag("Disputed", "Not disputed"),
  carried: flag("Carried over", "Not carried over"),
  other_right: (right, { against }) =>
    `${right === "true" ? "Right" : "Wrong"} in ${against?.name}`,
  judged: flag("Label judged", "Label not judged yet"),
  position: () => "Rows of a proposed category",
  slice: (rank) => `Slice ${rank}`,
};
