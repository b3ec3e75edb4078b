// Search as you type. It never picks a word other than the one that was typed or chosen from the list.

import { fill, h, shortened } from "lh/dom.js";

const LISTED = 8;
const folded = (text) => text.normalize("NFKD").replace(/[\u0300-\u036f\ufe0f]/g, "").toLowerCase();
const indexes = new WeakMap();
let boxes = 0;

function matches(names, text) {
  if (!indexes.has(names)) indexes.set(names, names.map(folded));
  const wanted = folded(text), typed = text.normalize(), exact = [], alike = [], starting = [], holding = [];
  indexes.get(names).forEach((name, row) => {
    if (name === wanted) (names[row].normalize() === typed ? exact : alike).push(row);
    else if (starting.length >= LISTED) return;
    else if (name.startsWith(wanted)) starting.push(row);
    else if (holding.length < LISTED && name.includes(wanted)) holding.push(row);
  });
  const same = exact.length ? exact : alike;
  return { rows: [...exact, ...alike, ...starting, ...holding].slice(0, LISTED), same };
}

// `onpick(row)` hears a choice, and `onpick(-1)` an emptied box. `show(row)` sets the text.
// Left without a choice, the box says again what the page shows; with `eager`, leaving it first counts as Enter.
export function searchBox(label, names, onpick, eager = false) {
  const id = `matches-${boxes++}`;
  const list = h("ul", { id, role: "listbox", "aria-label": `${label}: matches`, hidden: true });
  const status = h("p", { role: "status", class: "absent" });
  const input = h("input", {
    type: "text", role: "combobox", "aria-label": label, placeholder: label, "aria-controls": id,
    "aria-expanded": "false", autocomplete: "off", autocapitalize: "off", spellcheck: "false", enterkeyhint: "search",
    oninput: suggest, onkeydown: pressed, onblur: leave, onfocus: () => input.select(),
  });
  let found = { rows: [], same: [] }, active = -1, shown;

  function suggest() {
    const text = input.value.trim();
    found = text ? matches(names, text) : { rows: [], same: [] };
    active = -1;
    status.textContent = text && !found.rows.length ? `Nothing matches “${shortened(text)}”.` : "";
    draw();
  }

  function draw() {
    const item = (row, place) => h("li", {
      id: `${id}-${place}`, role: "option", "aria-selected": String(place === active),
      onmousedown: (event) => event.preventDefault(), // or the box would close before the click
      onclick: () => choose(row),
    }, shortened(names[row], 60));
    fill(list, found.rows.map(item)).hidden = !found.rows.length;
    input.setAttribute("aria-expanded", String(!list.hidden));
    input.setAttribute("aria-activedescendant", active < 0 ? "" : `${id}-${active}`);
  }

  function close() {
    [found, active, status.textContent] = [{ rows: [], same: [] }, -1, ""];
    draw();
  }

  function choose(row) {
    input.value = names[row] ?? "";
    close();
    onpick(row);
  }

  function restore() {
    input.value = names[shown] ?? "";
    close();
  }

  function leave() {
    if (eager && input.value !== (names[shown] ?? "")) confirm();
    const refusal = eager ? status.textContent.replace(" Choose from the list.", "") : "";
    restore();
    status.textContent = refusal;
    setTimeout(() => document.activeElement !== input && close(), 4000);
  }

  function confirm() {
    const text = input.value.trim();
    if (active >= 0 || !text) return choose(found.rows[active] ?? -1);
    suggest();
    if (found.same.length === 1) return choose(found.same[0]);
    const others = found.rows.length ? " Choose from the list." : "";
    const still = names[shown] === undefined ? "" : ` The page still shows “${shortened(names[shown])}”.`;
    status.textContent = `“${shortened(text)}” ${found.same.length ? "fits several" : "is not here"}.${still}${others}`;
  }

  function pressed(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key], count = found.rows.length;
    if (event.isComposing) return;
    if (event.key === "Enter") confirm();
    if (event.key === "Escape") restore();
    if (step && count) {
      event.preventDefault();
      active = active < 0 && step < 0 ? count - 1 : (active + step + count) % count;
      draw();
    }
  }

  function show(row) {
    if (row !== shown) input.value = names[row] ?? "";
    shown = row;
  }
  return { element: h("div", { class: "search" }, input, h("div", { class: "matches" }, status, list)), input, show };
}
