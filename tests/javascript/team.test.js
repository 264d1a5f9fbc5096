import assert from "node:assert/strict";
import { test } from "node:test";
import { browser } from "./browser.js";
import { createSheet, openSheet, rest, waitFor } from "./sheets.js";

const lease = (sheet, wants) => rest("annotator", `${sheet.path}presence/`, { position: 0, wants });
const seenByTeammate = async (sheet) => (await rest("annotator", `${sheet.path}changes/`)).others;

test("rows that a teammate holds are skipped, and the next three are leased", async () => {
  const sheet = await createSheet();
  await lease(sheet, [0, 1, 3]);
  const { team, cursor, queue } = await openSheet(sheet);
  await team.renew();
  assert.deepEqual([cursor.row, team.holder(3).username], [2, "annotator"]);
  assert.deepEqual((await seenByTeammate(sheet))[0].holds, [2, 4, 5]);
  await queue.finishRow();
  assert.equal(cursor.row, 4);
});

test("a lease that the server refuses counts before the feed shows the teammate", async () => {
  const sheet = await createSheet();
  const opening = openSheet(sheet);
  const resume = browser.delay("/presence/");
  const { team, cursor } = await opening;
  await lease(sheet, [0, 1, 2]);
  resume();
  await team.renew();
  assert.deepEqual([team.others, cursor.row], [[], 3]);
});

test("offline, the rows after the leased ones are shared out by name", async () => {
  const sheet = await createSheet({ errors: 12 });
  await lease(sheet, [0, 1, 2]);
  const { team, cursor, queue } = await openSheet(sheet);
  await team.renew();
  browser.delay("/edits/");
  browser.disconnect("/presence/");
  const visited = [];
  while (visited.length < 5) {
    await queue.finishRow();
    visited.push(cursor.row);
  }
  assert.deepEqual(visited, [4, 5, 7, 9, 11]);
});

test("a request that the server handles after the user has left does not bring them back", async () => {
  const sheet = await createSheet();
  const { team } = await openSheet(sheet);
  await team.renew();
  const resume = browser.delay("/presence/");
  const late = team.renew();
  await new Promise(setImmediate);
  browser.routes.clear();
  team.leave();
  await waitFor(async () => !(await seenByTeammate(sheet)).length);
  resume();
  await late;
  assert.deepEqual(await seenByTeammate(sheet), []);
});

test("leaving removes the user, and so does being idle for minutes", async ({ mock }) => {
  const sheet = await createSheet();
  const { team, cursor } = await openSheet(sheet);
  await team.renew();
  team.leave();
  await waitFor(async () => !(await seenByTeammate(sheet)).length);

  const returned = await openSheet(sheet);
  await returned.team.renew();
  assert.equal((await seenByTeammate(sheet))[0].position, cursor.position);
  mock.timers.enable({ apis: ["Date"], now: Date.now() + 200_000 });
  await returned.team.renew();
  assert.deepEqual(await seenByTeammate(sheet), []);
});
