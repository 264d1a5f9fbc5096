/** Start the sheet: load its state, then build the views that listen to it. */

import { errorMessage } from "../api.js";
import { byId, isTyping } from "../dom.js";
import { newCategory } from "./dialogs/categories.js";
import { showColumns } from "./dialogs/column-chooser.js";
import { drawMore } from "./dialogs/draw-more.js";
import { chooseFilter } from "./dialogs/filter-picker.js";
import { importChanges } from "./dialogs/import-changes.js";
import { listenToClipboard } from "./input/clipboard.js";
import { commandsFor } from "./input/commands.js";
import { ignoreSecondClicks } from "./input/double-clicks.js";
import { runCommand } from "./input/key-buffer.js";
import { listenToKeys, showKeyHelp } from "./input/keys.js";
import { loadState } from "./state/load.js";
import { RENEW_MS } from "./state/team.js";
import { taskKindNamed } from "./task_kinds/registry.js";
import { playOneAtATime } from "./views/audio.js";
import { showAvatars } from "./views/avatars.js";
import { CommentBox } from "./views/comment-box.js";
import { InstructionBar } from "./views/instruction-bar.js";
import { toast } from "./views/messages.js";
import { showPanel } from "./views/panel.js";
import { reportSeenRows } from "./views/seen-rows.js";
import { showStatus } from "./views/status.js";
import { showToolbar } from "./views/toolbar.js";
import { ViewSwitcher } from "./views/view-switcher.js";

/** @type {PageData} */
const start = JSON.parse(byId("start").textContent);
const state = await loadState(start, taskKindNamed(start.sheet.task), {
  onBadFilter: (error) => toast(errorMessage(error)),
  onRetry: (error) => byId("nothing").replaceChildren(`${errorMessage(error)} Trying again…`),
});
const { store, queue, team, feed } = state;
feed.outdated.on(() => location.reload());
document.addEventListener("visibilitychange", () => feed.poll());
window.addEventListener("pagehide", () => team.leave());
setInterval(() => document.hidden || team.keepAlive(), RENEW_MS);

const views = new ViewSwitcher(state);
const instructions = new InstructionBar(state, views);
const { backToRows } = views;
showPanel(state, views, store.canEdit ? new CommentBox(state, backToRows) : null);
showToolbar(state, backToRows);
showAvatars(state);
reportSeenRows(state);
showStatus(state);
listenToKeys(commandsFor(state, views, instructions), state);
listenToClipboard(state);
ignoreSecondClicks();
playOneAtATime();

const BUTTONS = {
  "show-keys": showKeyHelp,
  "new-category": () => newCategory(state),
  filter: () => chooseFilter(state),
  columns: () => showColumns(state),
  "bring-back": () => importChanges(state),
  draw: () => drawMore(state),
  done: () => Promise.resolve(queue.finishRow()).then(backToRows),
};
for (const [id, action] of Object.entries(BUTTONS)) {
  let busy = false;
  document.getElementById(id)?.addEventListener("click", () => {
    if (busy) return;
    busy = true;
    runCommand(async () => {
      try {
        return await action();
      } finally {
        busy = false;
      }
    });
  });
}
for (const dialog of document.querySelectorAll("dialog")) {
  dialog.addEventListener("close", () => isTyping() || backToRows());
}
feed.run(() => document.hidden);
