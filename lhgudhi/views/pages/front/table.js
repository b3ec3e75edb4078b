// A table of any length, which sorts, grows on request and exports whole.

import { route } from "lh/address.js";
import { button, counted, figure, fill, h, joined, shortened, visible } from "lh/dom.js";
import { saveTable } from "lh/save.js";
import { meanings } from "lh/terms.js";

// Names may be whole documents. A longer cell is cut, and whole in its tooltip and in exports.
const LONGEST = 200, IN_CELL = 5;
const PAGE = 25;

/* `columns` maps each heading to a function of a row, which gives a number, a text or a list of words.
   `elements` maps a heading to a function that draws a row's cell, in place of its plain text.
   `exported` has further columns for the file, or fetches them; with false there is no file.
   `onpick(row)` makes the first cell a button.
   `show(rows, file)` replaces the rows and the file's name. The address keeps the sort. */
export function table({ name, columns, rows = [], onpick, elements = {}, exported = {}, noun = "row", page = PAGE }) {
  const headings = Object.keys(columns), readers = Object.values(columns), key = `sort-${name}`;
  const body = h("tbody"), count = h("span", { class: "count" });
  const more = button("Show more", () => draw(shown * 3));
  const save = button("Export CSV", async () => {
    const written = Object.entries({ ...columns, ...(exported instanceof Function ? await exported() : exported) });
    saveTable(file, written.map(([heading]) => heading), rows.map((row) => written.map(([, read]) => read(row))));
  });
  const choose = (heading) => route.go({ [key]: (order === `-${heading}` ? "+" : "-") + heading }, { replace: true });
  const heads = headings.map((text) => h("th", { scope: "col" }, button(text, () => choose(text), { class: "plain" })));
  let shown, given, order, file;

  function sort() {
    order = route.state[key];
    const at = headings.indexOf(order?.slice(1)), sign = order?.startsWith("+") ? 1 : -1;
    const compare = ([a], [b]) => sign * ((a > b) - (a < b)) || Number.isNaN(a) - Number.isNaN(b);
    rows = at < 0 ? given : given.map((row) => [readers[at](row), row]).sort(compare).map(([, row]) => row);
    heads.forEach((head, other) => (head.ariaSort = other === at ? (sign > 0 ? "ascending" : "descending") : null));
    draw(page);
  }

  function textOf(value, at) {
    if (Array.isArray(value)) return joined(value, IN_CELL);
    const whole = figure(value);
    return whole.length > LONGEST ? h("bdi", { title: whole }, shortened(whole, LONGEST)) : h("bdi", null, at ? whole : visible(whole));
  }

  function cell(row, read, at) {
    const value = read(row), drawn = Object.hasOwn(elements, headings[at]) ? elements[headings[at]](row) : textOf(value, at);
    const content = onpick && at === 0 ? button(drawn, () => onpick(row), { class: "word" }) : drawn;
    return h("td", { class: typeof value === "number" ? "number" : Array.isArray(value) ? "list" : value?.length > 60 ? "prose" : null }, content);
  }

  function draw(length) {
    shown = length;
    fill(body, rows.slice(0, shown).map((row) => h("tr", null, readers.map((read, at) => cell(row, read, at)))));
    heads.forEach((head, at) => head.classList.toggle("number", rows.length > 0 && typeof readers[at](rows[0]) === "number"));
    more.hidden = rows.length <= shown;
    count.textContent = (more.hidden ? "" : `${figure(shown)} of `) + counted(rows.length, noun);
  }

  function show(others, title = name) {
    [given, file] = [Array.from(others), title];
    sort();
  }

  show(rows);
  route.listen((state) => state[key] !== order && sort());
  const grid = h("table", { "aria-label": name }, h("thead", null, h("tr", null, heads)), body);
  const tools = h("div", { class: "tools" }, count, more, exported && save);
  return { element: h("div", null, h("div", { class: "scroll" }, grid), tools, meanings(headings)), show };
}

// From the `frame_data` of packing.py.
export function frameTable(name, { headings, cells }, options) {
  const columns = Object.fromEntries(headings.map((heading, at) => [heading, (row) => cells[row][at]]));
  const { element } = table({ name, columns, rows: cells.keys(), ...options });
  if (headings[0] === "figure") element.append(meanings(cells.map(([first]) => first)) || "");
  return element;
}

// Buttons that open these rows of the page's names.
export function wordList(app, rows, most = 60) {
  const list = h("p", { class: "words" });
  const draw = (length) => fill(
    list,
    Array.from(rows.slice(0, length), (row) => button(h("bdi", null, shortened(app.names[row], 60)), () => app.select(row), { class: "word", title: app.names[row] })),
    rows.length > length && button(`${figure(rows.length - length)} more`, () => draw(length * 5).children[length].focus(), { class: "plain more" }),
  );
  return draw(most);
}
