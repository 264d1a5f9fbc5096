/** Pick a filter from a list of them all, or sort by similarity to a category. */

import { toast } from "../views/messages.js";
import { classNames } from "./label-picker.js";
import { pick, pickCategory } from "./picker.js";

/** Whether the rows have anything to compute a similarity from. @param {State} state */
export const canSortBySimilarity = ({ store: { sheet }, taskKind }) =>
  sheet.inputs.length > 0 || Boolean(sheet.media_kind) || taskKind.hasComparableOutputs;

/** Put first the rows that are most like those tagged with a category. @param {State} state */
export function sortBySimilarity(state) {
  const { rowList, store } = state;
  if (!canSortBySimilarity(state)) return toast("This run has no inputs to compare rows by.");
  /** @param {Category} category */
  const order = ({ id }) => rowList.change({ ordering: `like.${id}` });
  if (rowList.recheck) return order(rowList.recheck);
  pickCategory("More like the rows in which category?", store.sheet.categories, order);
}

/** @param {State} state */
export async function chooseFilter(state) {
  const { rowList, store, cursor } = state;
  const row = cursor.current;
  const names = await classNames(state);
  /** @param {string} label @param {Record<string, string | string[]>} filter */
  const choice = (label, filter) => ({ label, choose: () => rowList.change(filter) });
  /** @param {"label" | "prediction"} column @param {string} name */
  const classChoice = (column, name) =>
    choice(`${column === "label" ? "Label" : "Prediction"}: ${name}`, { [column]: name });
  const choices = [
    ...(rowList.isFiltered
      ? [{ label: "Clear all filters", choose: () => rowList.clearFilters() }]
      : []),
    ...(store.against
      ? [
          choice(`Right in ${store.against.name}`, { other_right: "true" }),
          choice(`Wrong in ${store.against.name}`, { other_right: "false" }),
        ]
      : []),
    choice("Not reviewed", { reviewed: "false" }),
    ...store.sheet.categories.map(({ id, name }) =>
      choice(`Tagged: ${name}`, {
        category: [...new Set([...rowList.filter.getAll("category"), `${id}`])],
      }),
    ),
    choice("Reviewed, with no category", { reviewed: "true", tagged: "false" }),
    choice("Mislabeled", { verdict: ["mislabeled", "no_class_fits"] }),
    ...(row ? [classChoice("label", row.label), classChoice("prediction", row.prediction)] : []),
    choice("Ambiguous", { verdict: "ambiguous" }),
    choice("Reviewed", { reviewed: "true" }),
    choice("Disputed", { disputed: "true" }),
    choice("Carried over from an earlier run", { carried: "true" }),
    ...store.sheet.categories.map(({ id, name }) =>
      choice(`Recheck: ${name}`, { unknown: `${id}` }),
    ),
    rowList.filter.has("scope")
      ? choice("The sample only", { scope: [] })
      : choice("All rows, not only the sample", { scope: "all" }),
    ...names.flatMap((name) => (name === row?.label ? [] : classChoice("label", name))),
    ...names.flatMap((name) => (name === row?.prediction ? [] : classChoice("prediction", name))),
  ];
  pick("Filter: type a category, a class or a state", choices, (typed) =>
    choice(`Comments that hold “${typed}”`, { comment: typed }),
  );
}
