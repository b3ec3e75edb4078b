// The frame of every page: its search, its tabs, and the address that says what they show.

import { route } from "lh/address.js";
import { button, fill, h, joined, word } from "lh/dom.js";
import { setUp } from "lh/save.js";
import { searchBox } from "lh/search.js";
import { embedded } from "lh/unpack.js";
import { ask, finished } from "lh/waiting.js";

const data = await embedded(document.getElementById("data"));
const names = data.names ?? Array.from(data.numbers, String);
const opened = new Map();
let current;
setUp(data);

// The address holds a point's name, and its row only where several have that name.
function keyOf(row) {
  const name = names[row];
  return { point: name, row: row >= 0 && (!name || names.indexOf(name) !== row) ? row : null };
}

function rowOf({ point, row }) {
  if (row !== undefined && names[row] === (point ?? "")) return Number(row);
  return point === undefined ? -1 : names.indexOf(point);
}

/* A view is the module views/TYPE.js, whose default export is (root, its data, app) => { update(state), found(row)? }.
   It draws from the state alone, and changes it only by `go`. `found` may add to the state when a point is chosen. */
const app = {
  data, names, keyOf, noun: data.noun, served: data.served, go: route.go,
  nameOf: (row) => (data.names ?? data.numbers)[row], // a row's number stays a number, in tables and files
  get state() { return route.state; },
  get row() { return rowOf(route.state); },
  select: (row, changes) => route.go({ ...keyOf(row), ...current?.view?.found?.(row), ...changes }),
};

async function open(about) {
  const root = h("div");
  const entry = { element: h("section", { "aria-label": about.title }, h("p", { class: "about" }, about.about), root) };
  opened.set(about.id, entry);
  main.append(entry.element);
  try {
    if (data.served && about.job) await finished(about.job, root, "Computing");
    const [module, content] = await Promise.all([import(`lh/views/${about.type}.js`), about.data ?? ask(`view/${about.id}`)]);
    entry.view = module.default(fill(root), content, app);
  } catch (fault) {
    if (about.data) throw fault;
    fill(root, h("p", { class: "note", role: "alert" }, fault.message));
  }
  update(route.state);
}

function update(state) {
  const focused = document.activeElement;
  const about = data.views.find((view) => view.id === state.view) ?? data.views[0];
  if (!opened.has(about.id)) open(about);
  current = opened.get(about.id);
  for (const entry of opened.values()) entry.element.hidden = entry !== current;
  tabs.forEach((tab, at) => (tab.ariaCurrent = data.views[at] === about ? "page" : null));
  search.show(app.row);
  absent.hidden = state.point === undefined || app.row >= 0;
  fill(absent, !absent.hidden && ["The address asks for “", word(state.point), "”, which is not here."]);
  current.view?.update(state);
  if (!focused.getClientRects().length) keepFocus();
}

// The control that was used has gone, so the keyboard goes on from the heading of the answer.
function keepFocus() {
  const headings = [...current.element.querySelectorAll("aside h2, .panel h2"), ...current.element.querySelectorAll("h2")];
  const heading = headings.find((element) => element.getClientRects().length) ?? current.element;
  heading.tabIndex = -1;
  heading.focus({ preventScroll: true });
}

const system = matchMedia("(prefers-color-scheme: dark)");

// The chosen theme outlasts a reload, except in a notebook's frame, which may store nothing.
function remembered(choice) {
  try {
    if (choice) localStorage.setItem("lhgudhi-theme", choice);
    return localStorage.getItem("lhgudhi-theme");
  } catch {
    return choice;
  }
}

function setTheme(choice) {
  const dark = (remembered(choice) ?? (system.matches ? "dark" : "light")) === "dark";
  document.documentElement.dataset.theme = dark ? "dark" : "light";
  theme.textContent = dark ? "Light" : "Dark";
  dispatchEvent(new Event("themechange"));
}

const search = searchBox(`Find a ${data.noun}`, names, app.select);
const theme = button("", () => setTheme(theme.textContent.toLowerCase()), { title: "Switch the colours" });
const tabs = data.views.map((view) => button(view.title, () => route.go({ view: view.id })));
const absent = h("p", { class: "note", role: "alert", hidden: true });
const main = h("main", null, absent);
document.body.append(
  h("header", null,
    h("div", { class: "title" }, h("h1", null, document.title, data.source.length > 0 && h("span", { class: "source" }, " · ", joined(data.source))),
      h("p", null, data.headline.split(/(, |: )/).map((part, at) => (at % 2 ? part : h("bdi", null, part))))),
    h("div", { class: "tools" }, search.element, theme),
    tabs.length > 1 && h("nav", { "aria-label": "Views" }, tabs)),
  main,
);
system.addEventListener("change", () => setTheme());
addEventListener("keydown", (event) => {
  if (event.defaultPrevented || event.target.matches("input, select, textarea")) return;
  if (event.key === "Escape") current.element.querySelector("aside.open > .close")?.click();
  if (event.key !== "/") return;
  event.preventDefault();
  search.input.focus();
});
setTheme();
route.listen(update);
if (data.start && !location.hash) route.go(data.start, { replace: true });
else update(route.state);
