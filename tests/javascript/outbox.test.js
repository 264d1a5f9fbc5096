import assert from "node:assert/strict";
import { test } from "node:test";
import { browser } from "./browser.js";
import { createSheet, loadSheet, openSheet, openUnsaved, sync, waitFor } from "./sheets.js";

const sheet = await createSheet();
const examples = (await sheet.rows()).map(({ example }) => example);
const tick = (position, value = true) => ({
  example: examples[position],
  category: sheet.blurry,
  value,
});
const savedTags = async (position) => (await sheet.rows())[position].tags;
const storedKeys = () =>
  Object.keys(localStorage).filter((key) => /:(edits|refused|about)/.test(key));

test("edits that were not sent are sent in order after a reload, and then leave storage", async () => {
  const { outbox } = await openUnsaved(sheet);
  for (const value of [false, null, true]) outbox.add([tick(0, value)]);
  assert.ok(outbox.hasEditsAtRisk);
  browser.routes.clear();
  await sync(await loadSheet(sheet));
  assert.deepEqual([await savedTags(0), storedKeys()], [[sheet.blurry], []]);
});

test("edits that an earlier version stored are sent", async () => {
  const { store } = await openSheet(sheet);
  localStorage.setItem(`${store.storage}:edits:1-old`, JSON.stringify([tick(1)]));
  await sync(await loadSheet(sheet));
  assert.deepEqual(await savedTags(1), [sheet.blurry]);
});

test("a batch whose response was lost is retried, and is not applied twice", async () => {
  const { outbox } = await openSheet(sheet);
  browser.routes.set("/edits/", async (send) => {
    browser.routes.clear();
    await send();
    await sheet.edit("annotator", tick(2, null));
    throw new TypeError("Failed to fetch");
  });
  outbox.add([tick(2)]);
  await outbox.flush();
  assert.deepEqual([outbox.unsavedCount, outbox.error.status], [1, 0]);
  await waitFor(() => !outbox.unsavedCount);
  assert.deepEqual([await savedTags(2), outbox.error], [[], null]);
});

test("an error page from a proxy is not a refusal", async () => {
  const { outbox } = await openSheet(sheet);
  browser.routes.set("/edits/", async () => {
    browser.delay("/edits/");
    return new Response("Not Found", { status: 404 });
  });
  outbox.add([tick(3)]);
  await outbox.flush();
  assert.deepEqual([outbox.unsavedCount, outbox.refused], [1, []]);
});

test("a refused batch blocks nothing, and is kept until it is discarded", async () => {
  const state = await openSheet(sheet);
  state.outbox.add([{ ...tick(4), category: 999_999 }]);
  state.outbox.add([tick(4)]);
  await sync(state);
  assert.deepEqual([state.store.row(4).tags, await savedTags(4)], [[sheet.blurry], [sheet.blurry]]);
  browser.delay("/edits/");
  const { outbox } = await loadSheet(sheet);
  assert.match(outbox.refused[0].refusal, /no category 999999/);
  assert.equal(outbox.unsavedCount, 0);
  outbox.discardRefused();
  assert.deepEqual(storedKeys(), []);
});

test("a saved edit still shows until the feed has it", async () => {
  const state = await openSheet(sheet);
  const resume = browser.delay("/changes/");
  state.outbox.add([tick(5)]);
  await state.outbox.flush();
  assert.deepEqual(state.store.row(5).tags, [sheet.blurry]);
  resume();
  await sync(state);
  assert.deepEqual(state.outbox.pendingEdits(examples[5]), []);
});

test("edits are saved when local storage is full", async () => {
  const state = await openSheet(sheet);
  localStorage.setItem = () => assert.fail("QuotaExceededError");
  state.outbox.add([tick(6)]);
  await sync(state);
  assert.deepEqual(await savedTags(6), [sheet.blurry]);
});
