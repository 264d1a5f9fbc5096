/**
 * Keys typed while a command waits for the server are buffered, and replayed when it ends. Only
 * then is it known where they belong: in the comment box, in a picker, or on the filtered rows.
 */

import { errorMessage } from "../../api.js";
import { focused } from "../../dom.js";
import { toast } from "../views/messages.js";

const BUFFERED_KEYS = /^(.|Enter|Escape|Backspace|Delete|Tab|Arrow.*)$/u;
/** @type {KeyboardEvent[]} */
let buffer = [];
let running = 0;

/**
 * Run a command. If it fails or returns false, the keys typed meanwhile are dropped.
 * @param {() => unknown} run
 */
export function runCommand(run) {
  /** @param {unknown} error */
  const fail = (error) => {
    toast(errorMessage(error));
    return false;
  };
  let result;
  try {
    result = run();
  } catch (error) {
    fail(error);
  }
  if (!(result instanceof Promise)) return;
  running++;
  result.catch(fail).then(async (succeeded) => {
    if (succeeded === false) buffer = [];
    running--;
    while (!running && buffer.length) {
      replay(/** @type {KeyboardEvent} */ (buffer.shift()));
      // Lets the views catch up with each key, as they do between real ones.
      await null;
    }
  });
}

/** @param {KeyboardEvent} event @returns {boolean} whether the key was buffered */
export function bufferKey(event) {
  const plain = !(event.ctrlKey || event.metaKey || event.altKey || event.isComposing);
  if (!running || !plain || !BUFFERED_KEYS.test(event.key)) return false;
  event.preventDefault();
  event.stopPropagation();
  if (!event.repeat) buffer.push(event);
  return true;
}

/** A dispatched key runs our listeners but types nothing, so that part is done here. @param {KeyboardEvent} event */
function replay({ key, code, shiftKey }) {
  const target = focused();
  const options = { key, code, shiftKey, bubbles: true, cancelable: true };
  if (!target.dispatchEvent(new KeyboardEvent("keydown", options))) return;
  if (key === "Backspace") document.execCommand("delete");
  else if (key === "Escape") target.closest("dialog")?.close();
  else if (key === "Enter" && target instanceof HTMLInputElement) target.form?.requestSubmit();
  else if (key === "Enter" || [...key].length === 1)
    document.execCommand("insertText", false, key === "Enter" ? "\n" : key);
}
