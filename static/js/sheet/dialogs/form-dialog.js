/** Modal forms. A refusal shows inside the form, which keeps what was typed. */

import { messageOf } from "../../api.js";
import { find } from "../../dom.js";
import { inTurn } from "../input/key-buffer.js";

/**
 * @param {string} id
 * @param {(form: HTMLFormElement) => void} prepare
 * @param {(data: FormData) => Promise<unknown>} submit
 */
export function openForm(id, prepare, submit) {
  const dialog = find(`#${id}`, HTMLDialogElement);
  const form = find("form", HTMLFormElement, dialog);
  const refusal = find(".error", HTMLElement, form);
  let busy = false;
  form.reset();
  refusal.hidden = true;
  prepare(form);
  const save = async () => {
    busy = true;
    try {
      await submit(new FormData(form));
      dialog.close();
    } catch (error) {
      Object.assign(refusal, { textContent: messageOf(error), hidden: false });
    }
    busy = false;
    return refusal.hidden || !dialog.open;
  };
  form.onsubmit = (event) => {
    event.preventDefault();
    refusal.hidden = true;
    if (!busy) inTurn(save);
  };
  if (!dialog.open) dialog.showModal();
}

/** @param {HTMLFormElement} form @param {string} name */
export const input = (form, name) => find(`input[name=${name}]`, HTMLInputElement, form);
