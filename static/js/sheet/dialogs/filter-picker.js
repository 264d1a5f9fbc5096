/** Add a filter, chosen from one list of them all, or an order by likeness. */

import { toast } from "../views/messages.js";
import { classNames } from "./label-picker.js";
import { pick } from "./picker.js";

/** Whether its rows have anything to be compared by. @param {State} state */
export const hasLikeness = ({ store: { sheet }, taskKind }) =>
  sheet.inputs.length > 0 || Boolean(sheet.media_kind) || taskKind.hasComparableOutputs;

/** Put first the rows most like those that a category has. @param {State} state */
export function orderByLikeness(state) {
  const { view, store } = state;
  if (!hasLikeness(state)) return toast("This run has no inputs to compare rows by.");
  /** @param {Category} category */
  const order = ({ id }) => view.change({ ordering: `like.${id}` });
  if (view.recheck) return order(view.recheck);
  pick(
    "More like the rows in which category?",
    store.sheet.categories.map((each) => ({ label: each.name, choose: () => order(each) })),
  );
}

/** @param {State} state */
export async function chooseFilter(state) {
  const { view, store, cursor } = state;
  const row = cursor.current;
  const names = await classNames(state);
  /** @param {string} label @param {Record<string, string | string[]>} filter */
  const choice = (label, filter) => ({ label, choose: () => view.change(filter) });
  /** @param {"label" | "prediction"} column @param {string} name */
  const ofClass = (column, name) =>
    choice(`${column === "label" ? "Label" : "Prediction"}: ${name}`, { [column]: name });
  const choices = [
    ...(view.isFiltered ? [{ label: "Clear all filters", choose: () => view.clearFilters() }] : []),
    ...(store.against
      ? [
          choice(`Right in ${store.against.name}`, { other_right: "true" }),
          choice(`Wrong in ${store.against.name}`, { other_right: "false" }),
        ]
      : []),
    choice("Not reviewed", { reviewed: "false" }),
    ...store.sheet.categories.map(({ id, name }) =>
      choice(`Tagged: ${name}`, {
        category: [...new Set([...view.filter.getAll("category"), `${id}`])],
      }),
    ),
    choice("Reviewed, with no category", { reviewed: "true", tagged: "false" }),
    choice("Mislabeled", { verdict: ["mislabeled", "no_class_fits"] }),
    ...(row ? [ofClass("label", row.label), ofClass("prediction", row.prediction)] : []),
    choice("Ambiguous", { verdict: "ambiguous" }),
    choice("Reviewed", { reviewed: "true" }),
    choice("Disputed", { disputed: "true" }),
    choice("Carried over from an earlier run", { carried: "true" }),
    ...store.sheet.categories.map(({ id, name }) =>
      choice(`Recheck: ${name}`, { unknown: `${id}` }),
    ),
    view.filter.has("scope")
      ? choice("The sample only", { scope: [] })
      : choice("All rows, not only the sample", { scope: "all" }),
    ...names.flatMap((name) => (name === row?.label ? [] : ofClass("label", name))),
    ...names.flatMap((name) => (name === row?.prediction ? [] : ofClass("prediction", name))),
  ];
  pick("Filter: type a category, a class or a state", choices, (typed) =>
    choice(`Comments that hold “${typed}”`, { comment: typed }),
  );
}
