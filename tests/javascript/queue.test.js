import assert from "node:assert/strict";
import { test } from "node:test";
import { createSheet, openUnsaved } from "./sheets.js";

const sheet = await createSheet({ errors: 5 });
const examples = (await sheet.rows()).map(({ example }) => example);
await sheet.edit(
  "annotator",
  ...[0, 2, 3].map((at) => ({ example: examples[at], reviewed: true })),
);
const fence = await sheet.category("Fence");

test("the sheet opens on the first unreviewed row, and Enter skips reviewed ones", async () => {
  const { store, cursor, queue, notices } = await openUnsaved(sheet);
  assert.equal(cursor.row, 1);
  queue.finishRow();
  assert.deepEqual([store.row(1).reviewed, cursor.row], [true, 4]);
  queue.finishRow();
  assert.match(notices[0], /That was the last row/);
});

test("after the last row, the queue wraps around to one that was skipped", async () => {
  const { cursor, queue } = await openUnsaved(sheet);
  cursor.moveTo({ row: 4 });
  queue.finishRow();
  assert.equal(cursor.row, 1);
});

test("among reviewed rows, Enter goes to the row below", async () => {
  const { cursor, queue } = await openUnsaved(sheet);
  cursor.moveTo({ row: 2 });
  queue.finishRow();
  assert.equal(cursor.row, 3);
});

test("Enter reviews nothing while rows are selected, or for a viewer", async () => {
  const { cursor, queue, outbox } = await openUnsaved(sheet);
  cursor.moveTo({ row: 4 }, true);
  queue.finishRow();
  assert.equal(outbox.unsavedCount, 0);
  const viewer = await openUnsaved(sheet, { user: "viewer" });
  viewer.queue.finishRow();
  assert.deepEqual([viewer.outbox.unsavedCount, viewer.cursor.row, viewer.notices], [0, 1, []]);
});

test("in a recheck, Enter answers no", async () => {
  const { store, queue } = await openUnsaved(sheet, { query: `?unknown=${fence}` });
  queue.finishRow();
  assert.deepEqual(store.row(0).cleared, [fence]);
});

test("an offered row is swapped if a teammate has it, unless the user has begun on it", async () => {
  const teammate = { username: "annotator", position: 1, column: "", holds: [1] };
  const waiting = await openUnsaved(sheet);
  waiting.team.setOthers([teammate]);
  assert.equal(waiting.cursor.row, 4);
  const working = await openUnsaved(sheet);
  working.editing.toggle([working.column(fence)]);
  working.team.setOthers([teammate]);
  assert.equal(working.cursor.row, 1);
});
