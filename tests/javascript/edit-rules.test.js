/**
 * The browser shows an edit before the server has it, so both have the rules for edits. Here
 * seeded random actions go through the real state to the real server while the feed is delayed.
 * The rows that the browser worked out alone must equal those that the server then returns.
 */

import "./browser.js";
import assert from "node:assert/strict";
import { test } from "node:test";
import { fillDown, paste } from "../../static/js/sheet/state/cell-text.js";
import { browser } from "./browser.js";
import { CLASSES, createSheet, importRun, loadSheet, rest, sync } from "./sheets.js";

// Raise it for a longer search.
const SEEDS = Number(process.env.TEST_EDIT_SEEDS ?? 2);
const ROWS = 6;
const RUN = {
  errors: ROWS,
  columns: { angle: () => 90, if_upright: (n) => (n === 0 ? "cat" : "") },
};

/** A function that picks an item of a list, with the Park–Miller generator. */
function seededChoice(seed) {
  let state = seed * 7919;
  return (items) => {
    state = (state * 48_271) % 2_147_483_647;
    return items[state % items.length];
  };
}

/** What someone can do at the keyboard. Those that are listed twice happen more often. */
function actionsOn(state, choose) {
  const { store, cursor, columns, editing, queue, rowList } = state;
  const categories = () => columns.shown.filter(({ category }) => category);
  const cell = () => ({
    row: rowList.indexOf(choose(rowList.positions)),
    column: columns.shown.indexOf(choose(columns.shown.slice(4))),
  });
  const move = () => cursor.moveTo(cell());
  const tick = () => editing.toggle([choose(categories())]);
  const undo = () => editing.undo();
  const finish = () => {
    cursor.deselect();
    return queue.finishRow();
  };
  const text = () => choose(["Fog", "Rain\nor snow", "é😀"]);
  const withComment = (action) => () => {
    const comment = choose([...cursor.current.comments, undefined]);
    return comment && action(cursor.current, comment);
  };
  return [
    ...[move, move, tick, tick, tick, undo, undo, finish],
    () => cursor.moveTo(cell(), true),
    () => cursor.pick(),
    () => editing.toggle(cursor.selectedColumns),
    () => editing.toggle(categories()),
    () => editing.clear(),
    () => editing.redo(),
    () => editing.toggleReviewed(),
    () => editing.toggle([state.column("verdict")]),
    () => editing.setVerdict(choose(["ambiguous", "no_class_fits"])),
    () => editing.setVerdict("mislabeled", choose([...CLASSES, "owl"])),
    () => editing.comment(cursor.current, text()),
    withComment((row, { id }) => editing.comment(row, text(), { reply_to: id })),
    withComment((row, comment) => {
      if (comment.author === store.user) editing.comment(row, choose([text(), ""]), comment);
    }),
    () =>
      cursor.currentColumn.category &&
      cursor.selectedColumns.every(({ category }) => category) &&
      paste(state, [[choose(["1", "0", ""])]]),
    () => fillDown(state),
    () => columns.show(state.column(store.sheet.categories[0].id).id, choose([true, false])),
  ];
}

const sorted = (ids) => ids?.toSorted((one, other) => one - other) ?? null;

/** The order of ids means nothing. Only the server knows where a restored comment belongs. */
function comparable(row) {
  const { position, reviewed, verdict, corrected_label, disputed, blind, carried_from } = row;
  return {
    ...{ position, reviewed, verdict, corrected_label, disputed, blind, carried_from },
    ...{ tags: sorted(row.tags), cleared: sorted(row.cleared), covers: sorted(row.covers) },
    comments: row.comments.toSorted((one, other) => one.id.localeCompare(other.id)),
  };
}

/** Act in bursts, and compare after each. Returns the edits that were sent. */
async function actAndCompare(sheet, { user, filter = "" }, choose, bursts) {
  browser.reset();
  for (const needless of ["/presence/", "/report/"]) browser.delay(needless);
  // Sorted by id, since a sheet's own order is random.
  const state = await loadSheet(sheet, { user, query: `?ordering=example&${filter}` });
  if (!state.rowList.length) return [];
  const { store, outbox } = state;
  const actions = actionsOn(state, choose);
  const sent = [];
  for (let burst = 0; burst < bursts; burst++) {
    const resumeFeed = browser.delay("/changes/");
    const resumeEdits = browser.delay("/edits/");
    for (let left = choose([2, 5, 9]); left > 0; left--) await choose(actions)();
    const predicted = store.loadedRows([...Array(ROWS).keys()]);
    const edits = predicted.map(({ example }) => outbox.pendingEdits(example));
    resumeEdits();
    await outbox.flush();
    assert.deepEqual([outbox.refused, outbox.error], [[], null]);

    const saved = await sheet.rows(store.user);
    for (const [position, row] of predicted.entries()) {
      try {
        assertAgree(row, saved[position], store.user);
      } catch (error) {
        error.message += `\nafter the edits ${JSON.stringify(edits[position])}`;
        throw error;
      }
    }
    resumeFeed();
    await sync(state);
    sent.push(...edits.flat());
  }
  return sent;
}

function assertAgree(predicted, saved, user) {
  if (!(predicted.blind && predicted.reviewed))
    return assert.deepEqual(comparable(predicted), comparable(saved));
  // A submitted opinion reveals the row's own marks, and is then listed among its opinions.
  const byHand = (ids) => sorted(ids.filter((id) => !predicted.ruled.includes(id)));
  const { tags, covers } = saved.opinions.find(({ author }) => author === user);
  assert.deepEqual([byHand(predicted.tags), byHand(predicted.covers)], [tags, sorted(covers)]);
}

/** It also has two stages, which form a group and are filled in by a rule on one row. */
async function createSheetWithStages() {
  const sheet = await createSheet(RUN);
  const stages = [
    { name: "read", needs: ["turn"] },
    { name: "turn", output: "angle", if_perfect: "if_upright" },
  ];
  await rest("owner", `projects/${sheet.project}/pipeline/`, { stages }, "PATCH");
  return sheet;
}

const kindOf = (edit) =>
  (edit.blind ? "blind " : "") +
  [
    "corrected_label",
    "verdict",
    "reply_to",
    "comment_id",
    "undo",
    "settled",
    "category",
    "reviewed",
  ].find((key) => edit[key]);
const kindsSent = new Set();

for (let seed = 1; seed <= SEEDS; seed++) {
  test(`the browser and the server agree on random edits (seed ${seed})`, async () => {
    const choose = seededChoice(seed);
    let sheet = await createSheetWithStages();
    const act = async (options, bursts) => {
      for (const edit of await actAndCompare(sheet, options, choose, bursts))
        kindsSent.add(kindOf(edit));
    };
    await act({ user: "owner" }, 8);
    await sheet.category("Added later");
    await act({ user: "owner" }, 4);

    const reviews = (await sheet.rows()).map(({ example }) => ({ example, reviewed: true }));
    await sheet.edit("owner", ...reviews);
    await rest("owner", `${sheet.path}opinions/`, { username: "annotator", share: 1 });
    await act({ user: "annotator" }, 10);
    const owed = (await sheet.rows("annotator")).filter(({ blind }) => blind);
    if (owed.length)
      await sheet.edit("annotator", ...owed.map(({ example }) => ({ example, reviewed: true })));
    await act({ user: "owner", filter: "disputed=true" }, 6);

    // The next run's rows begin with marks that were carried over.
    sheet = await importRun(sheet.project, RUN);
    await act({ user: "owner" }, 5);
  });
}

test("the random actions sent every kind of edit", () => {
  const kinds = ["category", "verdict", "corrected_label", "comment_id", "reply_to", "reviewed"];
  for (const kind of [...kinds, "undo", "settled", "blind category", "blind reviewed"])
    assert.ok(kindsSent.has(kind), kind);
});
