import assert from "node:assert/strict";
import { test } from "node:test";
import { pastedCells, toTsv } from "../../static/js/sheet/state/tsv.js";

const paste = (text, html = "") =>
  pastedCells({ getData: (type) => (type === "text/html" ? html : text) });

test("cells with tabs, line breaks and quotes survive a copy and a paste", () => {
  const cells = [
    ["a\tb", "two\nlines"],
    ['"quoted"', 'say "hi"'],
  ];
  assert.deepEqual(paste(toTsv(cells)), cells);
});

test("a formula is copied as text, and a negative number as a number", () => {
  assert.equal(toTsv([["=SUM(A1)", "-3", "@cmd"]]), "'=SUM(A1)\t-3\t'@cmd");
  assert.deepEqual(paste("'=SUM(A1)\t'tis"), [["=SUM(A1)", "'tis"]]);
});

test("an empty last row survives a copy and a paste", () => {
  assert.deepEqual(paste(toTsv([["1"], [""]])), [["1"], [""]]);
});

test("a final line break ends the row in Excel, and is an empty cell in Google Sheets", () => {
  assert.deepEqual(paste("1\r\n0\r\n"), [["1"], ["0"]]);
  const html = "<google-sheets-html-origin><tr></tr><tr></tr>";
  assert.deepEqual(paste("1\n", html), [["1"], [""]]);
});
