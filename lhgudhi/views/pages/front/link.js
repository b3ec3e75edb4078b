// A link at one scale: its graph, and its picture. `link` is the `point_data` of points.py.

import { kindColour } from "lh/colours.js";
import { shortened, svg } from "lh/dom.js";

// The first `size` neighbours have entered. Components are numbered in the order of their birth.
export function graphAt(link, epsilon) {
  const size = link.entries.filter((entry) => entry <= epsilon).length, edges = [];
  const parents = Array.from({ length: size }, (_, place) => place);
  const root = (place) => (parents[place] === place ? place : (parents[place] = root(parents[place])));
  link.times.forEach((time, at) => {
    if (time > epsilon) return;
    const ends = [link.edges[2 * at], link.edges[2 * at + 1]], roots = ends.map(root);
    parents[Math.max(...roots)] = Math.min(...roots);
    edges.push(ends);
  });
  const roots = parents.map((_, place) => root(place)), firsts = [...new Set(roots)];
  const components = firsts.map((first) => [...roots.keys()].filter((place) => roots[place] === first));
  const loops = link.loops.findLast(([scale]) => scale <= epsilon)?.[1] ?? [];
  return { size, edges, components, loops };
}

function projected({ names, places, axes }, turn, width, height) {
  const [cos, sin] = [Math.cos(turn), Math.sin(turn)], reach = Math.min(width, height) / 2 - 8;
  return names.map((_, at) => {
    const [x, y, z] = places.subarray(at * (axes || 2));
    if (!axes) return [width / 2 + x * (width / 2 - 30), height / 2 + 6 + y * (height / 2 - 16)];
    const [right, up] = axes === 2 ? [x, y] : [x * cos - y * sin, 0.5 * (x * sin + y * cos) + 0.866 * z];
    return [width / 2 + right * reach, height / 2 - up * reach];
  });
}

// Each label goes above or below its mark, unless both places are taken.
function labels(link, order, at, width) {
  const taken = [];
  return order.map((place) => {
    const text = shortened(link.names[place], 16), half = 3.3 * text.length + 2;
    const x = Math.min(Math.max(at[place][0], half), width - half);
    const isFree = (y) => taken.every((box) => Math.abs(box.x - x) > box.half + half || Math.abs(box.y - y) > 12);
    const y = [at[place][1] - 8, at[place][1] + 16].find(isFree);
    if (y === undefined) return null;
    taken.push({ x, y, half });
    return svg("text", { x, y, "text-anchor": "middle", class: "label" }, text);
  });
}

export function paintLink(link, { size, edges, components }, { loop = [], turn = 0, onpick }, width) {
  const height = Math.min(Math.max(width * 0.8, 320), 520), at = projected(link, turn, width, height);
  const spot = (place) => at[place].map((value) => value.toFixed(1)).join(" ");
  const mark = (place, r, fill) =>
    svg("circle", { cx: at[place][0], cy: at[place][1], r, fill, onclick: () => onpick(link.names[place]) }, svg("title", null, link.names[place]));
  const smallFirst = components.toSorted((a, b) => a.length - b.length).flat();
  return [
    height,
    svg("path", { class: "edges", d: edges.map(([u, w]) => `M${spot(u)}L${spot(w)}`).join(""), opacity: Math.min(0.7, 7 / Math.sqrt(edges.length + 1)) }),
    loop.length > 0 && svg("path", { class: "loop", d: `M${loop.map(spot).join("L")}z` }),
    link.names.slice(size).map((_, later) => mark(size + later, 1.8, "#8a8f9888")),
    svg("g", { class: "entered" }, components.map((places, number) => places.map((place) => mark(place, link.axes ? 3.5 : 5, kindColour(number))))),
    link.axes ? svg("path", { class: "loop", d: `M${width / 2 - 6} ${height / 2}h12m-6 -6v12` }) : labels(link, [...new Set([...loop, ...smallFirst])], at, width),
  ];
}
