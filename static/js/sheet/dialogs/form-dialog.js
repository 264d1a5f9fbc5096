/** Modal forms. An error shows inside the form, which keeps what was typed. */

import { errorMessage } from "../../api.js";
import { find, showText } from "../../dom.js";
import { runCommand } from "../input/key-buffer.js";

/**
 * @param {string} id
 * @param {((form: HTMLFormElement) => void) | null} prepare
 * @param {(data: FormData) => Promise<unknown>} submit
 */
export function openForm(id, prepare, submit) {
  const dialog = find(`#${id}`, HTMLDialogElement);
  const form = find("form", HTMLFormElement, dialog);
  const errorBox = find(".error", HTMLElement, form);
  let busy = false;
  form.reset();
  errorBox.hidden = true;
  prepare?.(form);
  const save = async () => {
    busy = true;
    try {
      await submit(new FormData(form));
      dialog.close();
    } catch (error) {
      showText(errorBox, errorMessage(error));
    }
    busy = false;
    return errorBox.hidden || !dialog.open;
  };
  form.onsubmit = (event) => {
    event.preventDefault();
    errorBox.hidden = true;
    if (!busy) runCommand(save);
  };
  if (!dialog.open) dialog.showModal();
}

/** @param {HTMLFormElement} form @param {string} name */
export const input = (form, name) => find(`input[name=${name}]`, HTMLInputElement, form);
