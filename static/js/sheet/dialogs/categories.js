/** Make, find, change, merge and archive categories without leaving the sheet. */

import { api, errorMessage } from "../../api.js";
import { byId, find } from "../../dom.js";
import { count, percent, pluralize } from "../../format.js";
import { cellEdits } from "../state/edit-rules.js";
import { showProblem, toast, tryOrToast } from "../views/messages.js";
import { input, openForm } from "./form-dialog.js";
import { pick, pickCategory } from "./picker.js";

const FIELDS = /** @type {const} */ (["name", "definition", "idea", "colour"]);

/** @param {FormData} data */
const fieldsOf = (data) =>
  Object.fromEntries(FIELDS.flatMap((name) => (data.has(name) ? [[name, data.get(name)]] : [])));

/** @param {string} title @param {string} part the id of the form's optional part to show */
function setUpForm(title, part) {
  byId("category-title").textContent = title;
  for (const id of ["category-ticks", "category-comments", "category-more"])
    byId(id).hidden = id !== part;
}

/** @param {State} state @param {object} fields */
async function createCategory({ store, feed, columns }, fields) {
  const { id } = await api(`projects/${store.sheet.project}/categories/`, fields);
  await feed.poll();
  return columns.all.filter(({ category }) => category?.id === id);
}

/** @param {State} state */
export function newCategory(state) {
  const { selectedCount } = state.cursor;
  const prepare = () => {
    setUpForm("New category", selectedCount ? "category-ticks" : "");
    const rows = selectedCount > 1 ? `the ${pluralize(selectedCount, "selected row")}` : "this row";
    find("#category-ticks span", HTMLElement).textContent = `Tick it on ${rows}`;
  };
  openForm("category-dialog", prepare, async (data) => {
    const newColumns = await createCategory(state, fieldsOf(data));
    if (data.has("tick")) await state.editing.set(newColumns, true);
  });
}

/** @param {State} state @param {RowComment} comment */
export function categoryFromComment(state, { text }) {
  const { store, editing, outbox } = state;
  /** @param {HTMLFormElement} form */
  const prepare = (form) => {
    setUpForm("New category from comments", "category-comments");
    input(form, "name").value = text.split("\n")[0].slice(0, 100);
    input(form, "words").value = text.split("\n")[0].slice(0, 1000);
  };
  openForm("category-dialog", prepare, async (data) => {
    const newColumns = await createCategory(state, fieldsOf(data));
    const comment = `${data.get("words")}`.trim();
    if (!comment) return;
    await outbox.flush();
    const query = new URLSearchParams({ scope: "all", comment });
    const { positions } = await api(`${store.path}order/?${query}`);
    await editing.editInBulk(positions, (row) =>
      newColumns.flatMap((column) => cellEdits(row, column, true)),
    );
  });
}

/** Tick any category by name, or make it. @param {State} state */
export function findCategory(state) {
  const { columns, cursor, editing } = state;
  const choices = columns.all.flatMap((column) => {
    if (!column.category) return [];
    const note = cursor.current?.tags.includes(column.category.id) ? "ticked" : column.key;
    return { label: column.title, note, choose: () => editing.toggle([column]) };
  });
  /** @param {string} name */
  const createAndTick = async (name) => {
    try {
      return await editing.set(await createCategory(state, { name }), true);
    } catch (error) {
      const result = `row ${(cursor.current?.position ?? 0) + 1} does not have it`;
      showProblem(`The category “${name}” was not made, so ${result}. ${errorMessage(error)}`);
      return false;
    }
  };
  /** @param {string} name */
  const newChoice = (name) => ({
    label: name,
    note: "new category",
    preferred: true,
    choose: () => createAndTick(name),
  });
  pick("Tick a category, or make one", choices, newChoice);
}

/** @param {State} state @param {Category} category @param {() => unknown} startSplit */
export function editCategory(state, category, startSplit) {
  const { store, feed } = state;
  /** @param {string} id @param {() => unknown} action */
  const bindButton = (id, action) => {
    byId(id).onclick = () => {
      find("#category-dialog", HTMLDialogElement).close();
      tryOrToast(action);
    };
  };
  /** @param {HTMLFormElement} form */
  const prepare = (form) => {
    setUpForm("Edit category", "category-more");
    for (const name of FIELDS)
      Object.assign(form.elements.namedItem(name) ?? {}, { value: category[name] });
    input(form, "name").select();
    bindButton("category-merge", () => chooseMerge(state, category, store.sheet.categories));
    bindButton("category-split", startSplit);
    bindButton("category-archive", () => setArchived(state, category, true));
  };
  openForm("category-dialog", prepare, async (data) => {
    const name = `${data.get("name")}`.trim().toLowerCase();
    const duplicates = store.sheet.categories.filter(
      (other) => other.id !== category.id && other.name.toLowerCase() === name,
    );
    if (duplicates.length)
      return chooseMerge(state, category, duplicates, `“${duplicates[0].name}” exists. `);
    await api(`categories/${category.id}/`, fieldsOf(data), "PATCH");
    await feed.poll();
  });
}

/** @param {State} state @param {Category} source @param {Category[]} candidates @param {string} [reason] */
function chooseMerge(state, source, candidates, reason = "") {
  const targets = candidates.filter((other) => other.id !== source.id && !other.rule);
  if (!targets.length) return toast("There is no other category to merge it into.");
  const title = `${reason}Merge “${source.name}” into ${reason ? "it" : "which"}?`;
  pickCategory(title, targets, (target) => confirmMerge(state, source, target), "see the result");
}

/** @param {{tagged: number, checked: number, unknown: number}} counts */
function mergeResult({ tagged, checked, unknown }) {
  const result = checked
    ? `${count(tagged)} of ${pluralize(checked, "checked row")} (${percent(tagged / checked)}).`
    : "No row counts yet.";
  return unknown ? `${result} ${pluralize(unknown, "row")} will need a recheck.` : result;
}

/** @param {State} state @param {Category} source @param {Category} target */
async function confirmMerge({ store, feed, outbox, rowList }, source, target) {
  const path = `categories/${source.id}/merge/`;
  await outbox.flush();
  const preview = await api(`${path}?into=${target.id}&sheet=${store.sheet.id}`);
  const prepare = () => {
    byId("merge-title").textContent = `Merge “${source.name}” into “${target.name}”`;
    const before = mergeResult({ ...preview.before, unknown: 0 });
    byId("merge-before").textContent = `“${target.name}” on this sheet now: ${before}`;
    for (const kind of ["same", "widened"])
      byId(`merge-${kind}`).textContent = `Result: ${mergeResult(preview[kind])}`;
  };
  openForm("merge-dialog", prepare, async (data) => {
    await api(path, { into: target.id, widened: data.get("meaning") === "widened" });
    await feed.poll();
    await dropFiltersOn(rowList, source);
    toast(`Merged “${source.name}” into “${target.name}”.`);
  });
}

/** @param {State} state @param {Category} category @param {boolean} archived */
async function setArchived({ feed, outbox, rowList }, category, archived) {
  await outbox.flush();
  await api(`categories/${category.id}/`, { archived }, "PATCH");
  await feed.poll();
  await dropFiltersOn(rowList, category);
  if (archived) toast(`Archived “${category.name}” with its tags. Columns brings it back.`);
}

/** @param {State["rowList"]} rowList @param {Category} removed */
function dropFiltersOn(rowList, removed) {
  const used = ["category", "unknown"].some((name) => rowList.filter.has(name, `${removed.id}`));
  return used && rowList.clearFilters();
}

/** @param {State} state */
export async function restoreCategory(state) {
  const path = `projects/${state.store.sheet.project}/categories/?archived=true&limit=1000`;
  const { results } = await api(path);
  if (!results.length) return toast("No category is archived.");
  pickCategory("Bring back a category", results, (category) => setArchived(state, category, false));
}
