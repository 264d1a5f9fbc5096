import assert from "node:assert/strict";
import { test } from "node:test";
import { parseChat, probabilitiesOf } from "../../static/js/sheet/state/input-formats.js";

test("a chat is read from JSON in either common shape, and from lines with roles", () => {
  const chat = [
    { role: "user", content: "Hi" },
    { role: "bot", content: "Hello" },
  ];
  assert.deepEqual(parseChat(JSON.stringify(chat)), chat);
  assert.deepEqual(
    parseChat(chat.map(({ role, content }) => ({ from: role, value: content }))),
    chat,
  );
  assert.deepEqual(parseChat("user: Hi\nbot: Hello"), chat);
});

test("other values are not chats", () => {
  for (const value of ["user: only one", "Note\nuser: a\nbot: b", "[broken", "[1, 2]", [], null])
    assert.equal(parseChat(value), null);
});

test("two or more probability columns are listed, highest first", () => {
  const inputs = { prob_cat: "0.2", p_dog: 0.7, prob_fox: "", prob_owl: 7, price: 0.5 };
  const names = probabilitiesOf({ inputs }).map(({ name }) => name);
  assert.deepEqual(names, ["dog", "cat"]);
  assert.deepEqual(probabilitiesOf({ inputs: { p_value: 0.04 } }), []);
});
