/**
 * Keys typed while a command waits for the server are held, and typed again when it is done. Where
 * they belong is known only then: in the comment box, in a list, or on the filtered rows.
 */

import { messageOf } from "../../api.js";
import { focused } from "../../dom.js";
import { toast } from "../views/messages.js";

const HELD_NAMES = /^(.|Enter|Escape|Backspace|Delete|Tab|Arrow.*)$/u;
/** @type {KeyboardEvent[]} */
let held = [];
let waiting = 0;

/**
 * Run a command. If it fails or returns false, the keys typed meanwhile are dropped.
 * @param {() => unknown} run
 */
export function inTurn(run) {
  /** @param {unknown} error */
  const fail = (error) => {
    toast(messageOf(error));
    return false;
  };
  let outcome;
  try {
    outcome = run();
  } catch (error) {
    fail(error);
  }
  if (!(outcome instanceof Promise)) return;
  waiting++;
  outcome.catch(fail).then(async (succeeded) => {
    if (succeeded === false) held = [];
    waiting--;
    while (!waiting && held.length) {
      replay(/** @type {KeyboardEvent} */ (held.shift()));
      // Lets the views catch up with each key, as they do between real ones.
      await null;
    }
  });
}

/** @param {KeyboardEvent} event @returns {boolean} whether it is held for later */
export function hold(event) {
  const plain = !(event.ctrlKey || event.metaKey || event.altKey || event.isComposing);
  if (!waiting || !plain || !HELD_NAMES.test(event.key)) return false;
  event.preventDefault();
  event.stopPropagation();
  if (!event.repeat) held.push(event);
  return true;
}

/** A dispatched key runs our listeners but types nothing, so that part is done here. @param {KeyboardEvent} event */
function replay({ key, code, shiftKey }) {
  const target = focused();
  const again = new KeyboardEvent("keydown", {
    key,
    code,
    shiftKey,
    bubbles: true,
    cancelable: true,
  });
  if (!target.dispatchEvent(again)) return;
  if (key === "Backspace") document.execCommand("delete");
  else if (key === "Escape") target.closest("dialog")?.close();
  else if (key === "Enter" && target instanceof HTMLInputElement) target.form?.requestSubmit();
  else if (key === "Enter" || [...key].length === 1)
    document.execCommand("insertText", false, key === "Enter" ? "\n" : key);
}
