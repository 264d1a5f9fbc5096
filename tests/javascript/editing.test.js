import assert from "node:assert/strict";
import { test } from "node:test";
import { createSheet, openUnsaved } from "./sheets.js";

const sheet = await createSheet();
const { blurry, dark } = sheet;
const valuesOf = (store, name, positions) => store.loadedRows(positions).map((row) => row[name]);

test("a selection is ticked unless all of it is, and is undone in one step", async () => {
  const { store, cursor, editing, column } = await openUnsaved(sheet);
  editing.toggle([column(blurry)], [1]);
  cursor.moveTo({ row: 1 }, true);
  const actions = [
    [() => editing.toggle([column(blurry)]), [[blurry], [blurry]]],
    [() => editing.toggle([column(blurry)]), [[], []]],
    [() => editing.undo(), [[blurry], [blurry]]],
    [() => editing.undo(), [[], [blurry]]],
    [() => editing.redo(), [[blurry], [blurry]]],
  ];
  for (const [action, tags] of actions) {
    action();
    assert.deepEqual(valuesOf(store, "tags", [0, 1]), tags);
  }
});

test("a new edit empties the redo stack", async () => {
  const { store, editing, column, notices } = await openUnsaved(sheet);
  editing.toggle([column(blurry)]);
  editing.undo();
  editing.toggle([column(dark)]);
  editing.redo();
  assert.deepEqual([store.row(0).tags, notices], [[dark], ["There is nothing to redo."]]);
});

test("leaving a row that was edited by hand reviews it for the categories shown", async () => {
  const { store, cursor, columns, editing, column } = await openUnsaved(sheet);
  columns.show(column(dark).id, false);
  editing.toggle([column(blurry)]);
  cursor.moveTo({ row: 1 });
  assert.deepEqual([store.row(0).reviewed, store.row(0).covers], [true, [blurry]]);
});

test("a bulk edit reviews nothing", async () => {
  const { store, cursor, editing, column } = await openUnsaved(sheet);
  cursor.moveTo({ row: 1 });
  cursor.moveTo({ row: 0 }, true);
  editing.toggle([column(blurry)]);
  cursor.moveTo({ row: 5 });
  assert.deepEqual(valuesOf(store, "reviewed", [0, 1]), [false, false]);
});

test("clearing a tick means no only on a reviewed row", async () => {
  const { store, editing, column } = await openUnsaved(sheet);
  editing.toggleReviewed();
  for (const _ of ["tick", "clear"]) editing.toggle([column(blurry)], [0, 1]);
  assert.deepEqual(valuesOf(store, "cleared", [0, 1]), [[blurry], []]);
});

test("the first key press does not clear what a teammate has just ticked", async () => {
  const { store, editing, column, notices } = await openUnsaved(sheet);
  store.updateMarks([{ ...store.row(0), revision: 5, tags: [blurry] }]);
  editing.toggle([column(blurry)]);
  assert.deepEqual(store.row(0).tags, [blurry]);
  assert.match(notices[0], /A teammate has just ticked/);
  editing.toggle([column(blurry)]);
  assert.deepEqual(store.row(0).tags, []);
});

test("a corrected label skips the rows that have that label", async () => {
  const { store, cursor, rowList, editing } = await openUnsaved(sheet);
  cursor.selectAll();
  editing.setVerdict("mislabeled", "cat");
  for (const row of store.loadedRows(rowList.positions))
    assert.equal(row.corrected_label, row.label === "cat" ? null : "cat");
});

test("clearing a Comments cell withdraws only the user's own comments", async () => {
  const { store, cursor, columns, editing } = await openUnsaved(sheet);
  const theirs = { id: "a", author: "annotator", text: "Fog?", reply_to: null };
  store.updateMarks([{ ...store.row(0), revision: 5, comments: [theirs] }]);
  editing.comment(store.row(0), "Rain");
  assert.equal(store.row(0).comments.length, 2);
  cursor.moveTo({ column: columns.indexOf("comments") });
  editing.clear();
  assert.deepEqual(store.row(0).comments, [theirs]);
});

test("nothing is sent for a viewer, a rule's cell, or a verdict on a blind row", async () => {
  const cases = [
    ["viewer", {}, blurry, /You are a viewer/],
    ["owner", { ruled: [blurry] }, blurry, /filled in by a rule/],
    ["owner", { blind: true, owed_on: sheet.id }, "verdict", /about categories only/],
    ["owner", { blind: true, owed_on: sheet.id + 1 }, blurry, /on another sheet/],
  ];
  for (const [user, marks, id, message] of cases) {
    const { store, outbox, editing, column, notices } = await openUnsaved(sheet, { user });
    store.updateMarks([{ ...store.row(0), ...marks }]);
    editing.toggle([column(id)]);
    assert.equal(outbox.unsavedCount, 0);
    assert.match(notices[0], message);
  }
});

test("leaving a blind row does not submit the opinion, and a submitted one cannot be undone", async () => {
  const { store, cursor, editing, column } = await openUnsaved(sheet);
  store.updateMarks([{ ...store.row(0), blind: true, owed_on: sheet.id }]);
  editing.toggle([column(blurry)]);
  cursor.moveTo({ row: 1 });
  assert.equal(store.row(0).reviewed, false);
  editing.finish(store.row(0), []);
  editing.undo();
  assert.equal(store.row(0).reviewed, true);
});
