import assert from "node:assert/strict";
import { test } from "node:test";
import { repaintOn, Signal } from "../../static/js/sheet/state/signal.js";

test("with a signature, a signal repaints only if that has changed", async () => {
  const signal = new Signal();
  const painted = [];
  let value = "a";
  const paint = () => painted.push(value);
  repaintOn([signal], paint, () => value);
  for (value of ["a", "b", "b", "a"]) {
    signal.send();
    await null;
  }
  assert.deepEqual(painted, ["a", "b", "a"]);
});

test("a burst of signals causes one repaint, after the first paint", async () => {
  const signals = [new Signal(), new Signal()];
  let paints = 0;
  repaintOn(signals, () => paints++);
  for (const signal of [...signals, ...signals]) signal.send();
  assert.equal(paints, 1);
  await null;
  assert.equal(paints, 2);
  signals[1].send();
  await null;
  assert.equal(paints, 3);
});
