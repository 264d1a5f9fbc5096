import assert from "node:assert/strict";
import { test } from "node:test";
import { createSheet, openUnsaved } from "./sheets.js";

const sheet = await createSheet();

test("the cursor starts on the first category, and stays inside the grid", async () => {
  const { cursor, columns } = await openUnsaved(sheet);
  assert.deepEqual([cursor.row, cursor.currentColumn.title], [0, "Blurry"]);
  cursor.moveTo({ row: Infinity, column: Infinity });
  assert.deepEqual([cursor.row, cursor.column], [9, columns.shown.length - 1]);
  cursor.moveTo({ row: -1, column: -1 });
  assert.deepEqual([cursor.row, cursor.column], [0, 0]);
});

test("an extended move selects a block, and a plain move drops it", async () => {
  const { cursor } = await openUnsaved(sheet);
  cursor.moveTo({ row: 4 });
  cursor.moveTo({ row: 2, column: cursor.column + 1 }, true);
  assert.deepEqual(cursor.selectedPositions, [2, 3, 4]);
  assert.deepEqual(
    cursor.selectedColumns.map(({ title }) => title),
    ["Blurry", "Dark"],
  );
  cursor.moveTo({ row: 5 });
  assert.deepEqual([cursor.selectedPositions, cursor.hasSelection], [[5], false]);
});

test("picked rows stay selected, without the row that the cursor moves to", async () => {
  const { cursor } = await openUnsaved(sheet);
  for (const row of [3, 1, 6, 6]) {
    cursor.moveTo({ row });
    cursor.pick();
  }
  cursor.moveTo({ row: 8 });
  assert.deepEqual([cursor.selectedPositions, cursor.selectedCount], [[1, 3], 2]);
});

test("once the picked rows are edited, the next move drops them", async () => {
  const { cursor, editing, column } = await openUnsaved(sheet);
  cursor.pick();
  cursor.moveTo({ row: 2 });
  editing.toggle([column(sheet.blurry)]);
  assert.deepEqual(cursor.selectedPositions, [0]);
  cursor.moveTo({ row: 3 });
  assert.deepEqual(cursor.selectedPositions, [3]);
});

test("a view of one row selects only that row, and the picks come back after it", async () => {
  const { cursor } = await openUnsaved(sheet);
  cursor.moveTo({ row: 1 }, true);
  cursor.pick();
  cursor.enterView(true);
  cursor.selectAll();
  assert.deepEqual(cursor.selectedPositions, [1]);
  cursor.enterView(false);
  assert.deepEqual(cursor.selectedPositions, [0, 1]);
});

test("the cursor stays on its column when another is hidden", async () => {
  const { cursor, columns } = await openUnsaved(sheet);
  columns.show("label", false);
  assert.deepEqual(
    cursor.selectedColumns.map(({ title }) => title),
    ["Blurry"],
  );
});

test("the cursor stays on its row when a sort is removed", async () => {
  const { cursor, rowList } = await openUnsaved(sheet, { query: "?ordering=-position" });
  cursor.moveTo({ row: 2 });
  await rowList.change({ ordering: null });
  assert.equal(cursor.row, 7);
});
