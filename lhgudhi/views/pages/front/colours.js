// Colours that stay apart on a light and on a dark ground, and their legends.

import { figure, h, shortened } from "lh/dom.js";

const KINDS = ["#1f83c9", "#e69f00", "#12a37a", "#d86fae", "#d9541e", "#8f6fe0", "#8fa31e", "#3fc0d8", "#a8744a", "#f0807a"];
const RAMP = ["#5b5bd6", "#3f7fd4", "#23a0c0", "#1fb58f", "#6cbf4a", "#c2b81f", "#f09a1a", "#ee6a28", "#dc2f3c"];
export const GREY = "#8a8f98";

export const themed = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();

export const inked = (colour) => (colour === "ink" ? themed("ink") : colour);

export const kindColour = (number) => KINDS[number] ?? `hsl(${(number * 137.5) % 360} 55% 55%)`;

export const swatch = (colour) => h("i", { class: "swatch", style: `background:${colour === "ink" ? "var(--ink)" : colour}` });

// A colouring has `codes`, for each mark an index into `palette`; a `legend`; and the same as `keys` for a saved picture.
// The colour "ink" follows the theme.
export function byKind(codes, names, palette = names.map((_, number) => kindColour(number))) {
  const keys = names.slice(0, 14).map((name, code) => [palette[code], name]);
  if (names.length > 14) keys.push(["transparent", `and ${figure(names.length - 14)} more`]);
  const entry = ([colour, name]) => h("span", null, swatch(colour), h("bdi", null, shortened(name, 40)));
  return { codes, palette, keys, legend: h("div", { class: "legend" }, keys.map(entry)) };
}

// `ends` names the low and the high end; by default they are the numbers. `range` fixes their values.
export function byValue(values, title, ends, range) {
  const sorted = Float64Array.from(values).filter(Number.isFinite).sort();
  const [low = 0, high = 0] = range ?? [sorted[0], sorted[Math.floor(0.998 * (sorted.length - 1))]];
  const step = (value) => Math.max(0, Math.min(RAMP.length - 1, Math.floor(((value - low) / (high - low || 1)) * RAMP.length)));
  const codes = Uint8Array.from(values, (value) => (Number.isNaN(value) ? RAMP.length : step(value)));
  const [from, to] = ends ?? [figure(low, 3), figure(high, 3)];
  const ramp = h("i", { class: "ramp", style: `background:linear-gradient(to right,${RAMP})` });
  const keys = [[RAMP[0], `${title}: ${from}`], [RAMP[4], ends ? "between" : figure((low + high) / 2, 3)], [RAMP.at(-1), to]];
  return { codes, palette: [...RAMP, GREY], keys, legend: h("div", { class: "legend" }, h("span", null, `${title}: ${from}`, ramp, to)) };
}
