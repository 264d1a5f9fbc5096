import assert from "node:assert/strict";
import { test } from "node:test";
import { browser } from "./browser.js";
import { createSheet, openSheet, rest, sync, waitFor } from "./sheets.js";

const sheet = await createSheet();
const examples = (await sheet.rows()).map(({ example }) => example);

test("a poll brings a teammate's marks, categories and presence, and then the report", async () => {
  const { store, feed, team, column } = await openSheet(sheet);
  const fence = await sheet.category("Fence");
  const example = examples[7];
  await sheet.edit(
    "annotator",
    { example, category: fence, value: true },
    { example, reviewed: true },
  );
  await rest("annotator", `${sheet.path}presence/`, { position: 7 });
  await feed.poll();
  assert.deepEqual(
    [store.row(7).tags, column(fence).key, team.others[0].position],
    [[fence], "3", 7],
  );
  await waitFor(() => store.report?.reviewed === 1);
});

test("polls that are asked for together make one request", async () => {
  const { feed } = await openSheet(sheet);
  let requests = 0;
  browser.routes.set("/changes/", (send) => ++requests && send());
  await Promise.all([feed.poll(), feed.poll(), feed.poll()]);
  assert.equal(requests, 1);
});

test("a failed poll is recorded, and the next one misses nothing", async () => {
  const { store, feed } = await openSheet(sheet);
  await sheet.edit("annotator", { example: examples[8], verdict: "ambiguous" });
  const reconnect = browser.disconnect("/changes/");
  await feed.poll();
  assert.deepEqual([feed.error.status, feed.sheetIsGone], [0, false]);
  reconnect();
  await feed.poll();
  assert.deepEqual([feed.error, store.row(8).verdict], [null, "ambiguous"]);
});

test("undo leaves alone a cell that a teammate has changed since", async () => {
  const state = await openSheet(sheet);
  state.cursor.moveTo({ row: 2 });
  state.cursor.moveTo({ row: 3 }, true);
  state.editing.setVerdict("mislabeled");
  await sync(state);
  await sheet.edit("annotator", { example: examples[2], verdict: "ambiguous" });
  await sync(state);
  state.editing.undo();
  await sync(state);
  const verdicts = (await sheet.rows()).map(({ verdict }) => verdict);
  assert.deepEqual(verdicts.slice(2, 4), ["ambiguous", null]);
});

test("a corrected label can be undone after the server has normalised it", async () => {
  const state = await openSheet(sheet);
  const { store, cursor, editing } = state;
  cursor.moveTo({
    row: (await sheet.rows()).findIndex((row) => !row.verdict && row.label !== "cat"),
  });
  editing.setVerdict("mislabeled", "CAT");
  await sync(state);
  assert.equal(cursor.current.corrected_label, "cat");
  editing.undo();
  assert.equal(cursor.current.verdict, null);

  editing.redo();
  await sync(state);
  const theirs = { example: cursor.current.example, verdict: "mislabeled", corrected_label: "owl" };
  await sheet.edit("annotator", theirs);
  await sync(state);
  editing.undo();
  assert.equal(store.row(cursor.position).corrected_label, "owl");
});

test("a deleted project stops the requests for presence", async () => {
  const { feed, team } = await openSheet(sheet);
  await rest("owner", `projects/${sheet.project}/`, undefined, "DELETE");
  await feed.poll();
  assert.deepEqual([feed.sheetIsGone, team.paused], [true, true]);
});
