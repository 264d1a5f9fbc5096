/** Make sheets on the test server, and load their state as the page does. */

import "./browser.js";
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { loadState } from "../../static/js/sheet/state/load.js";
import { taskKindNamed } from "../../static/js/sheet/task_kinds/registry.js";
import { browser, fetchAs } from "./browser.js";

export const CLASSES = ["cat", "dog", "fox"];

/** Call REST directly, as another tab or a script would. */
export async function rest(user, path, body, method = body ? "POST" : "GET") {
  const json = { headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const options = body instanceof FormData ? { body } : json;
  const response = await fetchAs(user, `/api/v1/${path}`, { method, ...options });
  const text = await response.text();
  assert.ok(response.ok, `${path}: ${response.status} ${text}`);
  return text && JSON.parse(text);
}

export async function waitFor(probe) {
  for (const deadline = Date.now() + 60_000; Date.now() < deadline; await sleep(30)) {
    const result = await probe();
    if (result) return result;
  }
  assert.fail(`Timed out waiting for ${probe}`);
}

/** A sheet in a new project, with the categories Blurry and Dark. */
export async function createSheet(options) {
  const project = (await rest("owner", "projects/", { name: crypto.randomUUID() })).id;
  for (const role of ["annotator", "viewer"])
    await rest("owner", `projects/${project}/members/`, { username: role, role });
  const sheet = await importRun(project, options);
  return { ...sheet, blurry: await sheet.category("Blurry"), dark: await sheet.category("Dark") };
}

/** Returns the run's sheet. Each extra column is a function of the row's number. */
export async function importRun(project, { errors = 10, columns = {} } = {}) {
  const lines = Array.from({ length: errors + 6 }, (_, n) => [
    `ex-${n}`,
    `A photo from the zoo with the number ${n}`,
    CLASSES[n % 3],
    CLASSES[(n + (n < errors)) % 3],
    ...Object.values(columns).map((value) => value(n)),
  ]);
  const header = ["id", "text", "label", "prediction", ...Object.keys(columns)];
  const form = new FormData();
  form.set("file", new Blob([[header, ...lines].join("\n")]), "predictions.csv");
  form.set("name", crypto.randomUUID());
  const run = await rest("owner", `projects/${project}/runs/`, form);
  await waitFor(async () => {
    const job = await rest("owner", `jobs/${run.job}/`);
    assert.notEqual(job.state, "failed", job.error);
    return job.state === "done";
  });
  const id = (await rest("owner", `runs/${run.id}/`)).sheet;
  const path = `sheets/${id}/`;
  return {
    id,
    project,
    path,
    rows: async (user = "owner") => (await rest(user, `${path}rows/?limit=1000`)).results,
    edit: (user, ...edits) => rest(user, `${path}edits/`, { edits }),
    category: async (name) => (await rest("owner", `projects/${project}/categories/`, { name })).id,
  };
}

/** Load the sheet's state. It keeps the present local storage and network, as a reload does. */
export async function loadSheet(sheet, { user = "owner", query = "" } = {}) {
  const path = `/${sheet.path}${query}`;
  browser.user = user;
  globalThis.location = new URL(path, location);
  const html = await (await fetchAs(user, path)).text();
  const pageData = JSON.parse(/<script id="start"[^>]*>(.*?)<\/script>/s.exec(html)[1]);
  const handlers = { onBadFilter: assert.ifError, onRetry: assert.ifError };
  const state = await loadState(pageData, taskKindNamed(pageData.sheet.task), handlers);
  const notices = [];
  state.editing.notice.on((message) => notices.push(message));
  const column = (id) =>
    state.columns.all.find((column) => column.id === id || column.category?.id === id);
  return { ...state, notices, column };
}

/** Load the sheet in a fresh browser. */
export function openSheet(sheet, options) {
  browser.reset();
  return loadSheet(sheet, options);
}

/** The same, but nothing that it does reaches the server, so that tests can share the sheet. */
export function openUnsaved(sheet, options) {
  browser.reset();
  browser.delay("/edits/");
  browser.delay("/presence/");
  return loadSheet(sheet, options);
}

/** Wait until the state's edits are saved, and it has fetched all changes. */
export async function sync({ outbox, feed }) {
  await outbox.flush();
  await feed.poll();
}
