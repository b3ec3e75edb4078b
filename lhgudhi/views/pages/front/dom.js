// Elements from values. A string always becomes a text node, so a word can never be read as markup.

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value != null && value !== false) element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, ...children);
}

// Characters that turn the rest of a line round, or that XML cannot hold, are spelled out wherever text is shown.
const UNRULY = /[^\P{Cc}\t\n\r]|[\p{Cs}\u202a-\u202e\u2066-\u2069\ufffe\uffff]/gu;
const spelled = (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, "0")}`;

export function fill(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat(Infinity)) {
    if (child != null && child !== false) element.append(typeof child === "string" ? child.replace(UNRULY, spelled) : child);
  }
  return element;
}

export const h = (tag, attributes, ...children) => filled(document.createElement(tag), attributes, children);

export const svg = (tag, attributes, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const button = (text, onclick, attributes) => h("button", { type: "button", onclick, ...attributes }, text);

// A labelled menu. `options` maps values to their texts.
export function menu(label, options, onchange) {
  const entries = Object.entries(options).map(([value, text]) => h("option", { value }, text));
  const select = h("select", { "aria-label": label, onchange: () => onchange(select.value) }, entries);
  const show = (value) => (select.value = Object.hasOwn(options, value) ? value : Object.keys(options)[0]);
  return { element: h("label", null, label, select), show };
}

export function figure(value, digits = 4) {
  if (typeof value !== "number") return String(value ?? "");
  if (!Number.isFinite(value)) return Number.isNaN(value) ? "–" : value > 0 ? "∞" : "−∞";
  return Number.isInteger(value) ? value.toLocaleString("en") : String(Number(value.toPrecision(digits)));
}

export const counted = (count, noun) => `${figure(count)} ${noun}${count === 1 ? "" : "s"}`;

// A blank word, or a character that prints nothing or turns the line round, must still show.
export function visible(text) {
  if (!text.trim() && !/\p{Cc}/u.test(text)) return "␣".repeat(text.length);
  return text.replaceAll("\n", "\\n").replace(/[\t\r]/g, spelled).replace(UNRULY, spelled);
}

const graphemes = new Intl.Segmenter();

export function shortened(whole, length = 22) {
  const text = visible(whole);
  if (text.length <= length) return text;
  const parts = Array.from(graphemes.segment(text.slice(0, 20 * length)), (part) => part.segment);
  return parts.length <= length ? text : parts.slice(0, length - 1).join("") + "…";
}

// Each word keeps its own direction, so that one written right to left cannot disturb those beside it.
export const word = (name) => h("bdi", null, visible(name));

// `names.more` counts those that the list itself lacks.
export function joined(names, most = Infinity) {
  const rest = Math.max(0, names.length - most) + (names.more ?? 0);
  return [names.slice(0, most).map((name, at) => [at > 0 && ", ", word(shortened(name, 32))]), rest > 0 && h("span", { class: "note" }, ` and ${figure(rest)} more`)];
}
