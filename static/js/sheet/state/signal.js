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
 * @param {() => string} [signature] if given, `paint` runs only when this has changed
 */
export function repaintOn(signals, paint, signature) {
  let painted = signature?.();
  let scheduled = false;
  const schedule = () => {
    if (scheduled) return;
    scheduled = true;
    queueMicrotask(() => {
      scheduled = false;
      const before = painted;
      painted = signature?.();
      if (!signature || painted !== before) paint();
    });
  };
  for (const signal of signals) signal.on(schedule);
  paint();
}
