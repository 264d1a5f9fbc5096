/** Route key presses to commands. */

import { byId, fill, find, focused, isTyping, make } from "../../dom.js";
import { toast } from "../views/messages.js";
import { bufferKey, runCommand } from "./key-buffer.js";

/** @import { Command } from "./commands.js" */

/** @param {KeyboardEvent} event */
function keyName(event) {
  // Digits go by physical key, since AZERTY needs Shift for them. Some layouts have "/" there.
  const digit = /^Digit([1-9])$/.exec(event.code)?.[1];
  // Likewise for letters on layouts that have no Latin ones.
  const letter =
    /\p{L}/u.test(event.key) && !/[a-z]/i.test(event.key) && /^Key(.)$/.exec(event.code)?.[1];
  const key = digit && !"/?".includes(event.key) ? digit : letter || event.key;
  const name = key === " " ? "Space" : key.length === 1 ? key.toLowerCase() : key;
  return event.ctrlKey || event.metaKey ? `Ctrl+${name}` : name;
}

/** @param {Command[]} commands @param {State} state */
export function listenToKeys(commands, state) {
  const { store } = state;
  const usable = commands.filter((command) => store.canEdit || !command.edits);
  fillKeyHelp(usable);

  /** @param {KeyboardEvent} event */
  function handle(event) {
    const target = focused();
    if (bufferKey(event) || event.altKey || isTyping()) return;
    if (startsComment(event, state)) return byId("comment").focus();
    const key = keyName(event);
    const command = commands.find((command) => command.keys.includes(key));
    const onRows =
      (target === document.body && key !== "Tab") ||
      (target.closest("#stage") && !target.closest("button, a, audio"));
    if (!command?.run || (command.inRows && !onRows)) return;
    event.preventDefault();
    event.stopPropagation();
    // A held Enter must not mark a page of unseen rows as reviewed.
    if (event.repeat && !command.repeats) return;
    // The row must not be swapped for another while a dialog asks about it.
    if (command.edits) state.queue.keepCurrentRow();
    if (usable.includes(command)) runCommand(() => command.run?.(key, event.shiftKey));
    else toast(store.readOnlyReason);
  }

  // Listen in the capture phase, so that the grid's own keys never see them.
  document.addEventListener("keydown", handle, true);
}

export const showKeyHelp = () => find("#keys-dialog", HTMLDialogElement).showModal();

/** @param {Command[]} commands */
function fillKeyHelp(commands) {
  /** @param {string} key */
  const capitalise = (key) => key.replace(/(?<=^|\+)[a-z]$/, (letter) => letter.toUpperCase());
  /** @param {string} key */
  const keyCap = (key) => [make("kbd", {}, capitalise(key)), " "];
  const entries = commands.flatMap(({ keys, label, help }) => [
    make("dt", {}, ...(label?.split(" ") ?? keys).flatMap(keyCap)),
    make("dd", {}, help),
  ]);
  fill(byId("keys"), ...entries);
}

/** In a Comments cell, letters are text, as in any spreadsheet. @param {KeyboardEvent} event @param {State} state */
function startsComment(event, { store, cursor }) {
  const inCell = cursor.currentColumn.kind === "comments" && focused().matches(".ag-cell");
  return store.canEdit && inCell && cursor.selectedCount === 1 && /^\p{L}$/u.test(keyName(event));
}
