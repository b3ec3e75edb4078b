// A table of any length, which sorts, grows on request and exports whole.

import { button, counted, figure, fill, h, shortened, visible } from "lh/dom.js";
import { saveTable } from "lh/save.js";

// Names may be whole documents. A longer cell is cut, and whole in its tooltip and in exports.
const LONGEST = 200;
const PAGE = 25;

// `columns` maps each heading to a function of a row. `onpick(row)` makes the first cell a button.
// `elements` maps a heading to a function that draws a row's cell, in place of its plain text.
export function table({ name, columns, rows = [], onpick, elements = {}, noun = "row", page = PAGE }) {
  const headings = Object.keys(columns), readers = Object.values(columns);
  const body = h("tbody"), count = h("span", { class: "count" });
  const more = button("Show more", () => draw(shown * 3));
  const save = button("Export CSV", () => saveTable(name, headings, rows.map((row) => readers.map((read) => read(row)))));
  const heads = headings.map((text, at) => h("th", { scope: "col" }, button(text, () => sort(at), { class: "plain" })));
  let shown = page;

  function sort(at) {
    const sign = heads[at].ariaSort === "descending" ? 1 : -1;
    const keyed = rows.map((row) => [readers[at](row), row]);
    keyed.sort(([a], [b]) => sign * ((a > b) - (a < b)) || Number.isNaN(a) - Number.isNaN(b));
    rows = keyed.map(([, row]) => row);
    heads.forEach((head, other) => (head.ariaSort = other === at ? (sign > 0 ? "ascending" : "descending") : null));
    draw(page);
  }

  function cell(row, read, at) {
    const value = read(row), whole = figure(value), isLong = whole.length > LONGEST;
    const text = isLong ? h("bdi", { title: whole }, shortened(whole, LONGEST)) : h("bdi", null, at ? whole : visible(whole));
    const drawn = Object.hasOwn(elements, headings[at]) ? elements[headings[at]](row) : text;
    const content = onpick && at === 0 ? button(text, () => onpick(row), { class: "word" }) : drawn;
    return h("td", { class: typeof value === "number" ? "number" : whole.length > 60 ? "prose" : null }, content);
  }

  function draw(length) {
    shown = length;
    fill(body, rows.slice(0, shown).map((row) => h("tr", null, readers.map((read, at) => cell(row, read, at)))));
    heads.forEach((head, at) => head.classList.toggle("number", rows.length > 0 && typeof readers[at](rows[0]) === "number"));
    more.hidden = rows.length <= shown;
    count.textContent = (more.hidden ? "" : `${figure(shown)} of `) + counted(rows.length, noun);
  }

  function show(others) {
    rows = Array.from(others);
    heads.forEach((head) => (head.ariaSort = null));
    draw(page);
  }

  show(rows);
  const grid = h("table", { "aria-label": name }, h("thead", null, h("tr", null, heads)), body);
  return { element: h("div", null, h("div", { class: "scroll" }, grid), h("div", { class: "tools" }, count, more, save)), show };
}

// From the `frame_data` of packing.py.
export function frameTable(name, { headings, cells }) {
  const columns = Object.fromEntries(headings.map((heading, at) => [heading, (row) => cells[row][at]]));
  return table({ name, columns, rows: cells.keys() }).element;
}

// Buttons that open these rows of the page's names.
export function wordList(app, rows, most = 60) {
  const list = h("p", { class: "words" });
  const draw = (length) => fill(
    list,
    Array.from(rows.slice(0, length), (row) => button(h("bdi", null, shortened(app.names[row], 60)), () => app.select(row), { class: "word", title: app.names[row] })),
    rows.length > length && button(`${figure(rows.length - length)} more`, () => draw(length * 5)),
  );
  return draw(most);
}
