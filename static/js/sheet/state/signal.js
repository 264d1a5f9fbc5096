/**
 * An event that listeners can subscribe to.
 * @template [Detail=void]
 */
export class Signal {
  /** @type {((detail: Detail) => unknown)[]} */
  #listeners = [];

  /** @param {(detail: Detail) => unknown} listener */
  on(listener) {
    this.#listeners.push(listener);
  }

  /** @param {Detail} detail */
  send(detail) {
    for (const listener of this.#listeners) listener(detail);
  }
}

/**
 * Run `paint` now, and once after each burst of these signals.
 * @param {{on: (listener: () => void) => void}[]} signals
 * @param {() => void} paint
 */
export function repaintOn(signals, paint) {
  let scheduled = false;
  const schedule = () => {
    if (scheduled) return;
    scheduled = true;
    queueMicrotask(() => {
      scheduled = false;
      paint();
    });
  };
  for (const signal of signals) signal.on(schedule);
  paint();
}
