/** Start the sheet: build its state, then the views that listen to it. */

import { messageOf, pause } from "../api.js";
import { byId, find, isTyping } from "../dom.js";
import { categoryFromComment, newCategory } from "./dialogs/categories.js";
import { showColumns } from "./dialogs/column-chooser.js";
import { drawMore } from "./dialogs/draw-more.js";
import { chooseFilter } from "./dialogs/filter-picker.js";
import { bringBack } from "./dialogs/import-changes.js";
import { listenToClipboard } from "./input/clipboard.js";
import { commandsFor } from "./input/commands.js";
import { ignoreSecondClicks } from "./input/double-clicks.js";
import { inTurn } from "./input/key-buffer.js";
import { listenToKeys } from "./input/keys.js";
import { Columns } from "./state/columns.js";
import { Cursor } from "./state/cursor.js";
import { Editing } from "./state/editing.js";
import { Feed } from "./state/feed.js";
import { Outbox } from "./state/outbox.js";
import { Queue } from "./state/queue.js";
import { View } from "./state/row-list.js";
import { Store } from "./state/store.js";
import { Team } from "./state/team.js";
import { taskKindNamed } from "./task_kinds/registry.js";
import { playOneAtATime } from "./views/audio.js";
import { showPeople } from "./views/avatars.js";
import { CommentBox } from "./views/comment-box.js";
import { Task } from "./views/instruction-bar.js";
import { attempt } from "./views/messages.js";
import { showPanel } from "./views/panel.js";
import { reportSightings } from "./views/seen-rows.js";
import { showStatus } from "./views/status.js";
import { showToolbar } from "./views/toolbar.js";
import { Stage } from "./views/view-switcher.js";

/** @param {Start} start @returns {Promise<State>} */
async function buildState(start) {
  const taskKind = taskKindNamed(start.sheet.task);
  const outbox = new Outbox(start);
  const store = new Store(start, outbox);
  const view = new View(store, outbox);
  const head = Array.from({ length: Math.min(100, store.sheet.size) }, (_, position) => position);
  const asked = new URLSearchParams(location.search || (store.owed.size ? "blind=true" : ""));
  if (store.sheet.hand_picked) asked.set("scope", "all");
  const filtered = attempt(() => view.show(asked));
  while (!store.has(head)) {
    await store.load(head).catch((error) => {
      byId("nothing").textContent = `${messageOf(error)} Trying again…`;
      return pause(2000);
    });
  }
  await filtered;
  const firstRows = head.flatMap((position) => store.row(position) ?? []);
  const columns = new Columns(store, firstRows, taskKind.maxColumnWidth);
  const rows = { outbox, store, view, columns, cursor: new Cursor(view, columns) };
  const parts = { ...rows, taskKind, editing: new Editing(rows), team: new Team(start) };
  return { ...parts, queue: new Queue(parts), feed: new Feed(store, outbox) };
}

const state = await buildState(JSON.parse(byId("start").textContent));
const { store, view, columns, cursor, queue, team, feed } = state;
feed.outdated.on(() => location.reload());
feed.sawOthers.on((others) => team.take(others));
feed.changed.on(() => {
  team.paused = feed.sheetIsGone;
});
for (const signal of [cursor.changed, feed.changed]) {
  signal.on(() => view.loadAround(cursor.row, cursor.row));
}
cursor.moveTo({
  column: Math.max(
    1,
    columns.shown.findIndex((column) => column.category),
  ),
});
if (store.canEdit && (!view.isFiltered || view.filter.has("blind"))) queue.offerFrom(0);

const stage = new Stage(state);
const task = new Task(state, stage);
const { backToRows } = stage;
const box = store.canEdit ? new CommentBox(state, backToRows) : null;
showPanel(
  state,
  stage,
  box && {
    answer: (comment) => box.answer(comment),
    change: (comment) => box.change(comment),
    promote: (comment) => categoryFromComment(state, comment),
  },
);
showToolbar(state, backToRows);
showPeople(state);
reportSightings(state);
showStatus(state);
listenToKeys(commandsFor(state, stage, task), state);
listenToClipboard(state);
ignoreSecondClicks();
playOneAtATime();

const BUTTONS = {
  "show-keys": () => find("#keys-dialog", HTMLDialogElement).showModal(),
  "new-category": () => newCategory(state),
  filter: () => chooseFilter(state),
  columns: () => showColumns(state),
  "bring-back": () => bringBack(state),
  draw: () => drawMore(state),
  done: () => Promise.resolve(queue.finishRow()).then(backToRows),
};
for (const [id, action] of Object.entries(BUTTONS)) {
  let busy = false;
  document.getElementById(id)?.addEventListener("click", () => {
    if (busy) return;
    busy = true;
    const run = async () => action();
    inTurn(() =>
      run().finally(() => {
        busy = false;
      }),
    );
  });
}
for (const dialog of document.querySelectorAll("dialog")) {
  dialog.addEventListener("close", () => isTyping() || backToRows());
}
feed.run();
