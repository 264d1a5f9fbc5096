import "./browser.js";
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { taskKindNamed } from "../../static/js/sheet/task_kinds/registry.js";
import { residual } from "../../static/js/sheet/task_kinds/regression.js";
import { wordDiff } from "../../static/js/sheet/task_kinds/text.js";

const SCRIPTS = new URL("../../static/js/", import.meta.url);

test("an unknown task is an error", () => {
  for (const name of ["telepathy", "constructor"])
    assert.throws(() => taskKindNamed(name), /Unknown task/);
});

test("no script outside the task kinds tests a task's name", () => {
  const testsName = /["'`](classification|multilabel|regression)["'`]|\btask\s*[!=]==/;
  const scripts = readdirSync(SCRIPTS, { recursive: true }).filter(
    (path) => path.endsWith(".js") && !path.includes("task_kinds"),
  );
  assert.ok(scripts.length);
  const read = (path) => readFileSync(new URL(path, SCRIPTS), "utf8");
  assert.deepEqual(
    scripts.filter((path) => testsName.test(read(path))),
    [],
  );
});

test("a residual has a sign, and is empty without a number", () => {
  assert.equal(residual({ label: "1,5", prediction: "1.2" }), "−0.3");
  assert.equal(residual({ label: "1", prediction: "3" }), "+2");
  assert.equal(residual({ label: "1", prediction: "" }), "");
});

test("a word diff marks only the words outside the longest common subsequence", () => {
  const marked = wordDiff("the quick fox ran", "a quick brown fox ran").map((words) =>
    words.filter(({ differs }) => differs).map(({ word }) => word.trim()),
  );
  assert.deepEqual(marked, [["the"], ["a", "brown"]]);
  assert.equal(wordDiff("cat", "dog"), null);
});
