// The strata of one clustering: their names and colours, which of them the address shows, and the list that chooses.

import { GREY, byKind, byValue, kindColour, swatch } from "lh/colours.js";
import { button, figure, h } from "lh/dom.js";
import { FADED, HIDDEN, SHOWN } from "lh/raster.js";
import { table } from "lh/table.js";

const SHAPES = ["point", "curve", "surface", "solid"];
const SINGULAR = ["ink", "#e8113c", "#a020f0", "#8a4b12", "#2b46e0", "#00806b"];
const REGULAR = [0, 1, 2, 3, 5, 6, 7, 9, ...Array.from({ length: 16 }, (_, at) => 10 + at)].map(kindColour);
const PALETTE = [GREY, ...SINGULAR, ...REGULAR];
const KINDS = { regular: kindColour(0), boundary: kindColour(1), singular: "ink", undetermined: GREY };

export const shapeOf = (dimension) => SHAPES[dimension] ?? `${dimension}-manifold`;

// Returns the parts by label, largest first, each with a `name`, a `colour` and its `code` in the palette.
export function named({ parts, kinds }) {
  const counts = { singular: 0, regular: 0 };
  return new Map(parts.toSorted((a, b) => b.size - a.size).map((part) => {
    const { label, kind, dimension, size } = part, isUnknown = label < 0 || kind === "undetermined";
    const code = isUnknown || (!kinds && size < 2) ? 0
      : kind === "singular" ? 1 + (counts.singular++ % SINGULAR.length) : 1 + SINGULAR.length + (counts.regular++ % REGULAR.length);
    const name = label < 0 ? "undetermined" : `${!kinds ? "cluster" : isUnknown ? kind : (kind === "singular" ? "singular " : "") + shapeOf(dimension)} ${label}`;
    return [label, { ...part, name, code, colour: PALETTE[code] }];
  }));
}

function byCode(values, nameOf, colourOf) {
  const present = [...new Set(values)].sort((a, b) => a - b);
  return byKind(Uint8Array.from(values, (value) => present.indexOf(value)), present.map(nameOf), present.map(colourOf));
}

export const COLOURINGS = {
  stratum(method, parts) {
    const all = [...parts.values()], listed = byKind(null, all.map(({ name, size }) => `${name} (${figure(size)})`), all.map(({ colour }) => colour));
    return { ...listed, palette: PALETTE, codes: Uint8Array.from(method.labels, (label) => parts.get(label).code) };
  },
  kind: ({ kinds, kindNames }) => byCode(kinds, (code) => kindNames[code], (code) => KINDS[kindNames[code]]),
  dimension: ({ dimensions }) => byCode(dimensions, (at) => (at < 0 ? "undetermined" : `${at}: ${shapeOf(at)}`), (at) => [GREY, "ink", kindColour(1), kindColour(0)][at + 1] ?? kindColour(at - 1)),
  confidence: ({ confidence }) => byValue(confidence.map((sure) => 1 - sure), "confidence", ["1", "0"], [0, 1]),
};

const labelsIn = (text) => new Set(text ? text.split("_").map(Number) : []);

// From a label to its state. `only` hides all others, and `focus` fades them.
export function statesOf({ only, focus, hide, fade }) {
  const [alone, focused, hidden, faded] = [only, focus, hide, fade].map(labelsIn);
  return (label) => (hidden.has(label) ? HIDDEN : faded.has(label) ? FADED
    : alone.has(label) ? SHOWN : alone.size ? HIDDEN : focused.size && !focused.has(label) ? FADED : SHOWN);
}

export const ALL_SHOWN = { only: null, focus: null, hide: null, fade: null };

export function strataList(app, method, parts) {
  function set(label, key) {
    const sets = Object.fromEntries(Object.keys(ALL_SHOWN).map((name) => [name, labelsIn(app.state[name])]));
    for (const name of ["only", "focus"]) if (sets[name].size) sets[name].add(label);
    for (const name of ["hide", "fade"]) sets[name][name === key ? "add" : "delete"](label);
    app.go(Object.fromEntries(Object.entries(sets).map(([name, labels]) => [name, [...labels].join("_")])));
  }
  const mark = (control) => (control.ariaPressed = String(statesOf(app.state)(+control.dataset.label) === +control.dataset.state)) && control;
  const choice = ({ label, name }, text, state) => mark(button(text, () => set(label, text.toLowerCase()), { "aria-label": `${text} ${name}`, "data-label": label, "data-state": state }));
  const controls = (part) => h("span", { class: "switch" }, choice(part, "Show", SHOWN), choice(part, "Fade", FADED), choice(part, "Hide", HIDDEN),
    button("Only", () => app.go({ ...ALL_SHOWN, only: part.label }), { "aria-label": `Only ${part.name}` }));
  const noun = method.kinds ? "stratum" : "cluster";
  const list = table({
    name: method.kinds ? "strata" : "groups", noun: "row", rows: parts.values(), page: 8,
    columns: {
      [noun]: (part) => part.label, points: (part) => part.size,
      ...(method.kinds && { confidence: (part) => part.confidence ?? NaN, touches: (part) => (part.touches ?? []).map(String) }),
    },
    exported: method.kinds ? { kind: (part) => part.kind, dimension: (part) => part.dimension } : {},
    elements: { [noun]: (part) => [h("div", null, swatch(part.colour), part.name), controls(part)], confidence: (part) => figure(part.confidence ?? NaN, 2) },
  });
  list.element.classList.add("strata");
  return { element: list.element, update: () => list.element.querySelectorAll("[data-state]").forEach(mark) };
}
