/** Build the sheet's state, connect its parts and load the first rows. */

import { sleep } from "../../api.js";
import { Columns } from "./columns.js";
import { Cursor } from "./cursor.js";
import { Editing } from "./editing.js";
import { Feed } from "./feed.js";
import { Outbox } from "./outbox.js";
import { Queue } from "./queue.js";
import { RowList } from "./row-list.js";
import { Store } from "./store.js";
import { Team } from "./team.js";

/**
 * @param {PageData} start
 * @param {TaskKind} taskKind
 * @param {Record<"onBadFilter" | "onRetry", (error: unknown) => void>} handlers
 * @returns {Promise<State>}
 */
export async function loadState(start, taskKind, { onBadFilter, onRetry }) {
  const outbox = new Outbox(start);
  const store = new Store(start, outbox);
  const rowList = new RowList(store, outbox);
  const filter = new URLSearchParams(location.search || (store.owed.size ? "blind=true" : ""));
  if (store.sheet.hand_picked) filter.set("scope", "all");
  const filtered = rowList.show(filter).catch(onBadFilter);
  const head = Array.from({ length: Math.min(100, store.sheet.size) }, (_, position) => position);
  while (!store.has(head)) {
    await store.load(head).catch((error) => {
      onRetry(error);
      return sleep(2000);
    });
  }
  await filtered;

  const columns = new Columns(store, store.loadedRows(head), taskKind.maxColumnWidth);
  const [cursor, team, feed] = [
    new Cursor(rowList, columns),
    new Team(start),
    new Feed(store, outbox),
  ];
  const parts = { taskKind, outbox, store, rowList, columns, cursor, team, feed };
  const editing = new Editing(parts);
  const queue = new Queue({ ...parts, editing });
  feed.teammatesReceived.on((others) => team.setOthers(others));
  feed.changed.on(() => {
    team.paused = feed.sheetIsGone;
  });
  for (const signal of [cursor.changed, feed.changed])
    signal.on(() => rowList.loadAround(cursor.row, cursor.row));

  const firstCategory = columns.shown.findIndex((column) => column.category);
  cursor.moveTo({ column: Math.max(1, firstCategory) });
  if (store.canEdit && (!rowList.isFiltered || rowList.filter.has("blind"))) queue.offerFrom(0);
  return { ...parts, editing, queue };
}
