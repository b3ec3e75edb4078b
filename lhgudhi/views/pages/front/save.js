// Tables and pictures as files. Each says what it shows and where that came from.

import { inked, themed } from "lh/colours.js";
import { h, shortened, svg, visible } from "lh/dom.js";

const LINE = 18;
let notText, source;

// The pattern of what a spreadsheet would not keep as text is the library's own.
export function setUp(data) {
  notText = new RegExp(`^(?:${data.notText})`, "i");
  source = data.source;
}

function download(name, ending, blob) {
  const href = URL.createObjectURL(blob), stems = source.map((file) => shortened(file.replace(/\.\w+$/, ""), 30));
  h("a", { href, download: `${[...stems, name].join(" - ")}.${ending}`.replace(/[^\p{L}\p{M}\p{N}._ -]/gu, "_") }).click();
  setTimeout(() => URL.revokeObjectURL(href), 10_000);
}

function cell(value) {
  if (typeof value === "number") {
    // A single-precision number is written as briefly as it can be read back.
    const brief = Math.fround(value) === value && [7, 8, 9].map((digits) => +value.toPrecision(digits)).find((near) => Math.fround(near) === value);
    return Number.isFinite(value) ? String(Number.isInteger(value) ? value : brief || value) : value > 0 ? "inf" : "";
  }
  const text = Array.isArray(value) ? value.join(", ") + (value.more ? `, … (${value.more} more)` : "") : String(value ?? "");
  return `"${(notText.test(text) ? "'" : "") + text.replaceAll('"', '""')}"`;
}

export function saveTable(name, headings, rows) {
  const lines = [headings, ...rows].map((row) => row.map(cell).join(",") + "\n");
  download(name, "csv", new Blob(["\ufeff", ...lines], { type: "text/csv" }));
}

// Lays out a caption and a legend of [colour, text] in lines of this width. Returns [x, y, text, colour] and the height.
function flowed(caption, keys, width) {
  const pen = Object.assign(h("canvas").getContext("2d"), { font: "13px system-ui, sans-serif" }), placed = [];
  let y = 0;
  function flow(items, gap) {
    let x = Infinity;
    for (const [colour, text] of items) {
      const room = pen.measureText(text).width + (colour ? 15 : 0);
      if (x + room > width - 6) [x, y] = [6, y + LINE];
      const last = placed.at(-1);
      if (!colour && x > 6) last[2] += ` ${text}`;
      else placed.push([x, y, text, colour]);
      x += room + gap;
    }
  }
  for (const line of [caption, source.length && `Source: ${source.join(" and ")}`].filter(Boolean)) flow(visible(line).split(" ").map((part) => [null, part]), 4.2);
  flow(keys.map(([colour, text]) => [inked(colour), shortened(text, 60)]), 14);
  return [placed, y + 10];
}

export function saveCanvas(name, canvas, caption, keys) {
  const scale = canvas.width / canvas.clientWidth, [placed, height] = flowed(caption, keys, canvas.clientWidth);
  const copy = h("canvas", { width: canvas.width, height: Math.ceil(canvas.height + height * scale) }), pen = copy.getContext("2d");
  Object.assign(pen, { fillStyle: themed("ground"), font: "13px system-ui, sans-serif" }).fillRect(0, 0, copy.width, copy.height);
  pen.drawImage(canvas, 0, 0);
  pen.setTransform(scale, 0, 0, scale, 0, canvas.height);
  for (const [x, y, text, colour] of placed) {
    if (colour) Object.assign(pen, { fillStyle: colour }).fillRect(x, y - 10, 11, 11);
    Object.assign(pen, { fillStyle: themed("ink") }).fillText(text, x + (colour ? 15 : 0), y);
  }
  copy.toBlob((blob) => download(name, "png", blob));
}

const DRAWN = ["fill", "fill-opacity", "stroke", "stroke-width", "stroke-opacity", "stroke-dasharray", "opacity",
  "font-family", "font-size", "font-weight", "text-anchor", "paint-order", "display"];

// The file has no style sheet, so each element takes along how it looks.
export function saveDrawing(name, drawing, caption, keys) {
  const copy = drawing.cloneNode(true), copies = copy.querySelectorAll("*");
  drawing.querySelectorAll("*").forEach((element, at) => {
    const style = getComputedStyle(element);
    for (const property of DRAWN) copies[at].style.setProperty(property, style.getPropertyValue(property));
  });
  const { width, height: top } = drawing.viewBox.baseVal, [placed, height] = flowed(caption, keys, width);
  copy.append(svg("g", { transform: `translate(0 ${top})`, fill: themed("ink"), style: "font: 13px system-ui, sans-serif" },
    placed.map(([x, y, text, fill]) => [fill && svg("rect", { x, y: y - 10, width: 11, height: 11, fill }), svg("text", { x: x + (fill ? 15 : 0), y }, text)])));
  copy.setAttribute("height", top + height);
  copy.setAttribute("viewBox", `0 0 ${width} ${top + height}`);
  copy.style.background = themed("ground");
  download(name, "svg", new Blob([new XMLSerializer().serializeToString(copy)], { type: "image/svg+xml" }));
}
