"use strict";
const DATA = JSON.parse(document.getElementById("data").textContent);
const byId = (id) => document.getElementById(id);
const colour = (n) => DATA.colours[n % DATA.colours.length];
const rounded = (x) => String(Number(x.toPrecision(4)));

// Children given as strings become text nodes, so a word is never read as markup.
function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}
const html = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

// Bars are [degree, birth, death or null, label]. Those that are not alive at `epsilon` fade.
function drawBarcode(target, bars, low, high, width, margin, epsilon = null) {
  const x = (value) => margin + ((value - low) / (high - low || 1)) * (width - margin - 26);
  const bottom = 24 + 14 * Math.max(bars.length, 1);
  const parts = [svg("line", { x1: margin, x2: x(high), y1: bottom, y2: bottom, stroke: "#888" })];
  const power = 10 ** Math.floor(Math.log10((high - low || 1) / 5));
  const step = power * [1, 2, 5, 10].find((times) => (high - low) / (power * times) <= 5.5);
  for (let tick = 0; tick < 7; tick++) {
    const value = (Math.ceil(low / step) + tick) * step;
    if (value > high) break;
    parts.push(
      svg("line", { x1: x(value), x2: x(value), y1: bottom, y2: bottom + 4, stroke: "#888" }),
      svg("text", { x: x(value), y: bottom + 15, "text-anchor": "middle" }, rounded(value) + DATA.unit),
    );
  }
  parts.push(svg("text", { x: margin - 22, y: bottom + 15, "text-anchor": "end" }, "ε"));
  [...new Set(bars.map((bar) => bar[0]))].forEach((degree, n) =>
    parts.push(
      svg("rect", { x: margin + 80 * n, y: 4, width: 12, height: 8, fill: colour(degree - 1) }),
      svg("text", { x: margin + 80 * n + 16, y: 12 }, `degree ${degree}`),
    ),
  );
  bars.forEach(([degree, birth, death, label], row) => {
    const alive = epsilon === null || (birth <= epsilon && (death === null || epsilon < death));
    const y = 22 + 14 * row;
    parts.push(
      svg("g", { class: alive ? "bar alive" : "bar", opacity: alive ? 1 : 0.62 },
        svg("title", {}, `${rounded(birth)} to ${death === null ? "beyond the horizon" : rounded(death)}: ${label}`),
        svg("rect", { x: x(birth), y, width: Math.max(1.5, x(death ?? high) - x(birth)), height: 8, fill: colour(degree - 1) }),
        svg("text", { x: x(high) + 2, y: y + 8 }, death === null ? "▸" : ""),
        svg("text", { x: x(birth) - 5, y: y + 8, "text-anchor": "end", "font-weight": alive && epsilon !== null ? 600 : 400 }, label),
      ),
    );
  });
  if (!bars.length) parts.push(svg("text", { x: margin, y: 28 }, "no bars"));
  if (epsilon !== null)
    parts.push(svg("line", { x1: x(epsilon), x2: x(epsilon), y1: 18, y2: bottom, stroke: "#555", "stroke-dasharray": "4 3" }));
  target.setAttribute("viewBox", `0 0 ${width} ${bottom + 22}`);
  target.setAttribute("font-size", 11);
  target.replaceChildren(...parts);
}
