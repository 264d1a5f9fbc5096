import assert from "node:assert/strict";
import { test } from "node:test";
import { browser } from "./browser.js";
import { createSheet, openSheet, openUnsaved, sync } from "./sheets.js";

const sheet = await createSheet();
const labels = (rowList) => rowList.positions.map((_, index) => rowList.rowAt(index).label);

test("the filter is read from the URL and written to it, and other parameters stay", async () => {
  const { rowList } = await openUnsaved(sheet, { query: "?view=focus&label=cat" });
  assert.deepEqual([labels(rowList), rowList.total], [["cat", "cat", "cat", "cat"], 10]);
  await rowList.clearFilters({ label: "dog" });
  assert.deepEqual([rowList.length, location.search], [3, "?view=focus&label=dog"]);
});

test("sorting goes ascending, descending and back to the sheet's order", async () => {
  const { rowList } = await openUnsaved(sheet);
  const original = labels(rowList);
  for (const expected of [original.toSorted(), original.toSorted().reverse(), original]) {
    await rowList.cycleSort("label");
    assert.deepEqual(labels(rowList), expected);
  }
});

test("a slow response does not replace the rows of a later filter", async () => {
  const { rowList } = await openUnsaved(sheet);
  const resume = browser.delay("label=cat");
  const slow = rowList.change({ label: "cat" });
  await new Promise(setImmediate);
  await rowList.change({ label: "dog" });
  resume();
  await slow;
  assert.deepEqual(labels(rowList), ["dog", "dog", "dog"]);
});

test("a filter that the server refuses is not kept", async () => {
  const { rowList } = await openUnsaved(sheet);
  await assert.rejects(rowList.change({ verdict: "nonsense" }));
  await rowList.change({ label: "dog" });
  assert.equal(`${rowList.filter}`, "label=dog");
});

test("a filter sees edits that were just made, and a row stays when it stops matching", async () => {
  const state = await openSheet(sheet);
  const { rowList, editing, column } = state;
  const resume = browser.delay("/edits/");
  editing.toggle([column(sheet.blurry)], [4]);
  setTimeout(resume, 100);
  await rowList.change({ category: `${sheet.blurry}` });
  assert.deepEqual(rowList.positions, [4]);
  editing.toggle([column(sheet.blurry)]);
  await sync(state);
  assert.deepEqual([rowList.positions, rowList.rowAt(0).tags], [[4], []]);
});
