import assert from "node:assert/strict";
import { test } from "node:test";
import { createSheet, loadSheet, openUnsaved } from "./sheets.js";

const sheet = await createSheet({ columns: { site: () => "north" } });
const titles = ({ shown }) => shown.map(({ title }) => title).join();
const keys = ({ all }) =>
  all
    .filter(({ category }) => category)
    .map(({ title, key }) => key + title)
    .join();
const newCategory = (id) => ({ id, name: `C${id}`, group: "", rule: null });

test("the long input comes first, and short inputs last", async () => {
  const { columns } = await openUnsaved(sheet);
  assert.equal(titles(columns), "#,text,Label,Prediction,Blurry,Dark,Mislabeled,Comments,site");
});

test("order, widths and hidden columns survive a reload until they are reset", async () => {
  const { columns, column } = await openUnsaved(sheet);
  const original = titles(columns);
  columns.move("comments", column("label"));
  columns.show("verdict", false);
  columns.resize("label", 5);
  const reloaded = await loadSheet(sheet);
  assert.equal(titles(reloaded.columns), "#,text,Comments,Label,Prediction,Blurry,Dark,site");
  assert.equal(reloaded.column("label").width, 56);
  reloaded.columns.reset();
  assert.equal(titles(reloaded.columns), original);
});

test("a layout and keys that an earlier version stored are read", async () => {
  const { store } = await openUnsaved(sheet);
  localStorage.setItem(`${store.storage}:columns`, '{"order":[],"hidden":["label"],"widths":{}}');
  localStorage.setItem(`category-keys:owner:${sheet.project}`, `[${sheet.dark},${sheet.blurry}]`);
  const { columns } = await loadSheet(sheet);
  assert.deepEqual([columns.indexOf("label"), keys(columns)], [-1, "2Blurry,1Dark"]);
});

test("the row number cannot be hidden, and nothing moves among the pinned columns", async () => {
  const { columns, column } = await openUnsaved(sheet);
  const original = titles(columns);
  columns.show("position", false);
  columns.move("comments", column("inputs.text"));
  assert.equal(titles(columns), original);
});

test("a category keeps its key when another goes, until all nine keys are used", async () => {
  const { columns, store } = await openUnsaved(sheet);
  const dark = store.sheet.categories[1];
  store.updateSheet({ categories: [dark, newCategory(901)] });
  assert.equal(keys(columns), "2Dark,3C901");
  store.updateSheet({
    categories: [dark, ...[1, 2, 3, 4, 5, 6, 7, 8].map((n) => newCategory(900 + n))],
  });
  assert.match(keys(columns), /^2Dark,.*,9C907,1C908$/);
});

test("moving a category renumbers the keys", async () => {
  const { columns, column } = await openUnsaved(sheet);
  columns.move(column(sheet.dark).id, column(sheet.blurry));
  assert.equal(keys(columns), "1Dark,2Blurry");
});
