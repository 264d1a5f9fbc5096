import assert from "node:assert/strict";
import { test } from "node:test";
import { browser } from "./browser.js";
import { createSheet, openUnsaved } from "./sheets.js";

const sheet = await createSheet({ errors: 120 });

test("rows are fetched once, however many callers want them", async () => {
  const { store } = await openUnsaved(sheet);
  let requests = 0;
  browser.routes.set("/rows/", (send) => ++requests && send());
  assert.equal(store.row(110), undefined);
  await Promise.all([store.load([110, 111]), store.load([111])]);
  await store.load([0, 110]);
  assert.deepEqual([store.row(111).position, requests], [111, 1]);
});

test("rows that failed to load are fetched by the next call", async () => {
  const { store } = await openUnsaved(sheet);
  const reconnect = browser.disconnect("/rows/");
  await assert.rejects(store.load([110]), /cannot be reached/);
  reconnect();
  await store.load([110]);
  assert.ok(store.has([110]));
});

test("older marks never replace newer ones, even if those came before their row", async () => {
  const { store } = await openUnsaved(sheet);
  store.updateMarks([{ position: 110, revision: 5, reviewed: true }]);
  assert.ok(store.isReviewed(110));
  await store.load([110]);
  assert.ok(store.row(110).reviewed);
});

test("an unsaved edit shows on top of a teammate's newer marks", async () => {
  const { store, editing, column } = await openUnsaved(sheet);
  const saved = store.row(0);
  editing.toggle([column(sheet.blurry)]);
  store.updateMarks([{ ...saved, revision: 5, tags: [sheet.dark] }]);
  assert.deepEqual(store.row(0).tags, [sheet.dark, sheet.blurry]);
});

test("a row is not the user's to review if they gave an opinion on it, or owe one elsewhere", async () => {
  const { store } = await openUnsaved(sheet);
  const owedElsewhere = store.row(1);
  store.updateMarks([
    { ...store.row(0), opinions: [{ author: "owner", tags: [], covers: [] }] },
    { ...owedElsewhere, blind: true, owed_on: sheet.id + 1 },
  ]);
  assert.deepEqual(
    [0, 1, 2].map((position) => store.needsMyReview(position)),
    [false, false, true],
  );
  assert.ok(store.owesOpinions);
  store.updateMarks([owedElsewhere]);
  assert.ok(!store.owesOpinions);
});
