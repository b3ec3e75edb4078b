// The frame of every page: its search, its tabs, and the address that says what they show.

import { address } from "lh/address.js";
import { button, fill, h } from "lh/dom.js";
import { setTextRule } from "lh/save.js";
import { searchBox } from "lh/search.js";
import { embedded, unpack } from "lh/unpack.js";

const data = await embedded(document.getElementById("data"));
const names = data.names ?? Array.from(data.numbers, String);
const route = address(update);
const opened = new Map();
let current;
setTextRule(data.notText);

// The address holds a point's name, and its row only where several have that name.
function keyOf(row) {
  const name = names[row];
  return { point: name, row: row >= 0 && (!name || names.indexOf(name) !== row) ? row : null };
}

function rowOf({ point, row }) {
  if (row !== undefined && names[row] === (point ?? "")) return Number(row);
  return point === undefined ? -1 : names.indexOf(point);
}

// Only a served page can ask. It answers in the same packing as the page's own data.
async function ask(path) {
  const response = await fetch(`api/${path}`).catch(() => {
    throw new Error("The explorer has stopped. Start it again, and open its new address.");
  });
  if (!response.ok) throw new Error(await response.text());
  return unpack(response.body);
}

/* A view is the module views/TYPE.js, whose default export is (root, its data, app) => { update(state), found(row)? }.
   It draws from the state alone, and changes it only by `go`. `found` may add to the state when a point is chosen. */
const app = {
  data, names, keyOf, ask, noun: data.noun, served: data.served, go: route.go,
  get state() { return route.state; },
  get row() { return rowOf(route.state); },
  select: (row, changes) => route.go({ ...keyOf(row), ...current?.view?.found?.(row), ...changes }),
};

async function open(about) {
  const root = h("div", null, h("p", { class: "note", role: "status" }, "Computing…"));
  const entry = { element: h("section", { "aria-label": about.title }, h("p", { class: "about" }, about.about), root) };
  opened.set(about.id, entry);
  main.append(entry.element);
  try {
    const [module, content] = await Promise.all([import(`lh/views/${about.type}.js`), about.data ?? ask(`view/${about.id}`)]);
    entry.view = module.default(fill(root), content, app);
  } catch (fault) {
    if (about.data) throw fault;
    fill(root, h("p", { class: "note", role: "alert" }, fault.message));
  }
  update(route.state);
}

function update(state) {
  const about = data.views.find((view) => view.id === state.view) ?? data.views[0];
  if (!opened.has(about.id)) open(about);
  current = opened.get(about.id);
  for (const entry of opened.values()) entry.element.hidden = entry !== current;
  tabs.forEach((tab, at) => (tab.ariaCurrent = data.views[at] === about ? "page" : null));
  search.show(app.row);
  absent.hidden = state.point === undefined || app.row >= 0;
  absent.textContent = absent.hidden ? "" : `The address asks for “${state.point}”, which is not here.`;
  current.view?.update(state);
}

const system = matchMedia("(prefers-color-scheme: dark)");

function setTheme(dark) {
  document.documentElement.dataset.theme = dark ? "dark" : "light";
  theme.textContent = dark ? "Light" : "Dark";
  dispatchEvent(new Event("themechange"));
}

const search = searchBox(`Find a ${data.noun}`, names, app.select);
const theme = button("", () => setTheme(document.documentElement.dataset.theme !== "dark"), { title: "Switch the colours" });
const tabs = data.views.map((view) => button(view.title, () => route.go({ view: view.id })));
const absent = h("p", { class: "note", role: "alert", hidden: true });
const main = h("main", null, absent);
document.body.append(
  h("header", null,
    h("div", { class: "title" }, h("h1", null, document.title), h("p", null, data.headline)),
    h("div", { class: "tools" }, search.element, theme),
    tabs.length > 1 && h("nav", { "aria-label": "Views" }, tabs)),
  main,
);
system.addEventListener("change", () => setTheme(system.matches));
addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target.matches("input, select, textarea")) return;
  event.preventDefault();
  search.input.focus();
});
setTheme(system.matches);
if (data.start && !location.hash) route.go(data.start, { replace: true });
else update(route.state);
