import "./browser.js";
import assert from "node:assert/strict";
import { test } from "node:test";
import { cellText, fillDown, paste } from "../../static/js/sheet/state/cell-text.js";
import { createSheet, openUnsaved } from "./sheets.js";

const sheet = await createSheet();
const texts = ({ store, column }, id) =>
  store.loadedRows([0, 1, 2, 3]).map((row) => cellText(row, column(id)));

test("yes, no and empty cells are pasted from the cursor on, and review nothing", async () => {
  const state = await openUnsaved(sheet);
  paste(state, [
    ["Yes", "0"],
    ["", "✓"],
  ]);
  state.cursor.moveTo({ row: 5 });
  assert.deepEqual(texts(state, sheet.blurry), ["1", "", "", ""]);
  assert.deepEqual(texts(state, sheet.dark), ["0", "1", "", ""]);
  assert.equal(state.store.row(0).reviewed, false);
});

test("a block repeats down a selection that is a multiple of it", async () => {
  const state = await openUnsaved(sheet);
  state.cursor.moveTo({ row: 3 }, true);
  paste(state, [["1"], ["0"]]);
  assert.deepEqual(texts(state, sheet.blurry), ["1", "0", "1", "0"]);
});

test("a block with a bad cell, or that does not fit, changes nothing", async () => {
  const state = await openUnsaved(sheet);
  assert.throws(() => paste(state, [["1"], ["maybe"]]), /“maybe” is no yes or no \(row 2/);
  assert.throws(() => paste(state, [Array(9).fill("1")]), /9 columns do not fit/);
  state.cursor.moveTo({ row: 9 });
  assert.throws(() => paste(state, [["1"], ["1"]]), /2 rows do not fit/);
  state.cursor.moveTo({ column: 0 });
  assert.throws(
    () => paste(state, [["another-id", "", "", "", "1"]]),
    /Sort the rows as they were/,
  );
  assert.equal(state.outbox.unsavedCount, 0);
});

test("verdicts and comments are pasted as they were copied", async () => {
  const state = await openUnsaved(sheet);
  state.cursor.moveTo({ column: state.columns.indexOf("verdict") });
  const block = [
    ["mislabeled: owl", "Fog"],
    ["No class fits", ""],
    ["x", ""],
  ];
  for (const _ of ["once", "again"]) paste(state, block);
  assert.deepEqual(texts(state, "verdict"), ["mislabeled: owl", "no_class_fits", "mislabeled", ""]);
  assert.deepEqual(texts(state, "comments"), ["Fog", "", "", ""]);
});

test("fill down copies the top row of a selection, or the row above a single one", async () => {
  const state = await openUnsaved(sheet);
  paste(state, [["1"]]);
  state.cursor.moveTo({ row: 1 }, true);
  fillDown(state);
  state.cursor.moveTo({ row: 2 });
  fillDown(state);
  assert.deepEqual(texts(state, sheet.blurry), ["1", "1", "1", ""]);
});
