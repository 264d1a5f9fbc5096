/** Make, find, change, merge and archive categories without leaving the sheet. */

import { api, messageOf } from "../../api.js";
import { byId, find } from "../../dom.js";
import { count, counted, share } from "../../format.js";
import { setting } from "../state/editing.js";
import { attempt, problem, toast } from "../views/messages.js";
import { input, openForm } from "./form-dialog.js";
import { pick } from "./picker.js";

const FIELDS = /** @type {const} */ (["name", "definition", "idea", "colour"]);

/** @param {FormData} data */
const fieldsOf = (data) =>
  Object.fromEntries(FIELDS.flatMap((name) => (data.has(name) ? [[name, data.get(name)]] : [])));

/** @param {string} title @param {string} part the one of the form's optional parts to show */
function arrange(title, part) {
  byId("category-title").textContent = title;
  for (const id of ["category-ticks", "category-comments", "category-more"])
    byId(id).hidden = id !== part;
}

/** @param {State} state @param {object} fields */
async function create({ store, feed, columns }, fields) {
  const { id } = await api(`projects/${store.sheet.project}/categories/`, fields);
  await feed.poll();
  return columns.all.filter(({ category }) => category?.id === id);
}

/** @param {State} state */
export function newCategory(state) {
  const { cursor, editing } = state;
  const prepare = () => {
    arrange("New category", cursor.selectedCount ? "category-ticks" : "");
    const rows =
      cursor.selectedCount > 1
        ? `the ${counted(cursor.selectedCount, "selected row")}`
        : "this row";
    find("#category-ticks span", HTMLElement).textContent = `Tick it on ${rows}`;
  };
  openForm("category-dialog", prepare, async (data) => {
    const made = await create(state, fieldsOf(data));
    if (data.has("tick")) await editing.set(made, true);
  });
}

/** @param {State} state @param {RowComment} comment */
export function categoryFromComment(state, { text }) {
  const { store, editing, outbox } = state;
  /** @param {HTMLFormElement} form */
  const prepare = (form) => {
    arrange("New category from comments", "category-comments");
    input(form, "name").value = text.split("\n")[0].slice(0, 100);
    input(form, "words").value = text.split("\n")[0].slice(0, 1000);
  };
  openForm("category-dialog", prepare, async (data) => {
    const made = await create(state, fieldsOf(data));
    const comment = `${data.get("words")}`.trim();
    if (!comment) return;
    await outbox.drained();
    const { positions } = await api(
      `${store.path}order/?${new URLSearchParams({ scope: "all", comment })}`,
    );
    await editing.withRows(positions, (rows) =>
      editing.edit(rows, (row) => made.flatMap((column) => setting(row, column, true)), false),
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
  const makeAndTick = async (name) => {
    try {
      return await editing.set(await create(state, { name }), true);
    } catch (error) {
      problem(
        `The category “${name}” was not made, so row ${(cursor.current?.position ?? 0) + 1} does not have it. ${messageOf(error)}`,
      );
      return false;
    }
  };
  /** @param {string} name */
  const make = (name) => ({
    label: name,
    note: "new category",
    eager: true,
    choose: () => makeAndTick(name),
  });
  pick("Tick a category, or make one", choices, make);
}

/** @param {State} state @param {Category} category @param {() => unknown} startSplit */
export function editCategory(state, category, startSplit) {
  const { store, feed } = state;
  /** @param {string} id @param {() => unknown} action */
  const offer = (id, action) => {
    byId(id).onclick = () => {
      find("#category-dialog", HTMLDialogElement).close();
      attempt(action);
    };
  };
  /** @param {HTMLFormElement} form */
  const prepare = (form) => {
    arrange("Edit category", "category-more");
    for (const name of FIELDS)
      Object.assign(form.elements.namedItem(name) ?? {}, { value: category[name] });
    input(form, "name").select();
    offer("category-merge", () => chooseMerge(state, category, store.sheet.categories));
    offer("category-split", startSplit);
    offer("category-archive", () => setArchived(state, category, true));
  };
  openForm("category-dialog", prepare, async (data) => {
    const name = `${data.get("name")}`.trim().toLowerCase();
    const twins = store.sheet.categories.filter(
      (each) => each.id !== category.id && each.name.toLowerCase() === name,
    );
    if (twins.length) return chooseMerge(state, category, twins, `“${twins[0].name}” exists. `);
    await api(`categories/${category.id}/`, fieldsOf(data), "PATCH");
    await feed.poll();
  });
}

/** @param {State} state @param {Category} source @param {Category[]} candidates @param {string} [why] */
function chooseMerge(state, source, candidates, why = "") {
  const targets = candidates.filter((each) => each.id !== source.id && !each.rule);
  if (!targets.length) return toast("There is no other category to merge it into.");
  const choices = targets.map((target) => ({
    label: target.name,
    note: "see the result",
    choose: () => confirmMerge(state, source, target),
  }));
  pick(
    why ? `${why}Merge “${source.name}” into it?` : `Merge “${source.name}” into which?`,
    choices,
  );
}

/** @param {{tagged: number, checked: number, unknown: number}} counts */
function mergeResult({ tagged, checked, unknown }) {
  const result = checked
    ? `${count(tagged)} of ${counted(checked, "checked row")} (${share(tagged / checked)}).`
    : "No row counts yet.";
  return unknown ? `${result} ${counted(unknown, "row")} will need a recheck.` : result;
}

/** @param {State} state @param {Category} source @param {Category} target */
async function confirmMerge({ store, feed, outbox, view }, source, target) {
  const path = `categories/${source.id}/merge/`;
  await outbox.drained();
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
    await dropFiltersOn(view, source);
    toast(`Merged “${source.name}” into “${target.name}”.`);
  });
}

/** @param {State} state @param {Category} category @param {boolean} archived */
async function setArchived({ feed, outbox, view }, category, archived) {
  await outbox.drained();
  await api(`categories/${category.id}/`, { archived }, "PATCH");
  await feed.poll();
  await dropFiltersOn(view, category);
  if (archived) toast(`Archived “${category.name}” with its tags. Columns brings it back.`);
}

/** @param {State["view"]} view @param {Category} gone */
function dropFiltersOn(view, gone) {
  const used = ["category", "unknown"].some((name) => view.filter.has(name, `${gone.id}`));
  return used && view.clearFilters();
}

/** @param {State} state */
export async function restoreCategory(state) {
  /** @type {Category[]} */
  const archived = (
    await api(`projects/${state.store.sheet.project}/categories/?archived=true&limit=1000`)
  ).results;
  if (!archived.length) return toast("No category is archived.");
  pick(
    "Bring back a category",
    archived.map((each) => ({ label: each.name, choose: () => setArchived(state, each, false) })),
  );
}
