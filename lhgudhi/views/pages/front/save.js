// Tables and pictures as files.

import { h } from "lh/dom.js";

let notText;

// The pattern of what a spreadsheet would not keep as text is the library's own.
export function setTextRule(pattern) {
  notText = new RegExp(`^(?:${pattern})`, "i");
}

function download(name, blob) {
  const href = URL.createObjectURL(blob);
  h("a", { href, download: name.replace(/[^\p{L}\p{M}\p{N}._ -]/gu, "_") }).click();
  setTimeout(() => URL.revokeObjectURL(href), 10_000);
}

function cell(value) {
  if (typeof value === "number") return Number.isFinite(value) ? String(+value.toPrecision(7)) : value > 0 ? "inf" : "";
  const text = String(value ?? "");
  return `"${(notText.test(text) ? "'" : "") + text.replaceAll('"', '""')}"`;
}

export function saveTable(name, headings, rows) {
  const lines = [headings, ...rows].map((row) => row.map(cell).join(",") + "\n");
  download(`${name}.csv`, new Blob(["\ufeff", ...lines], { type: "text/csv" }));
}

export function saveCanvas(name, canvas) {
  canvas.toBlob((blob) => download(`${name}.png`, blob));
}

const DRAWN = ["fill", "fill-opacity", "stroke", "stroke-width", "stroke-opacity", "stroke-dasharray", "opacity",
  "font-family", "font-size", "font-weight", "text-anchor", "paint-order", "display"];

// The file has no style sheet, so each element takes along how it looks.
export function saveDrawing(name, drawing) {
  const copy = drawing.cloneNode(true), copies = copy.querySelectorAll("*");
  drawing.querySelectorAll("*").forEach((element, at) => {
    const style = getComputedStyle(element);
    for (const property of DRAWN) copies[at].style.setProperty(property, style.getPropertyValue(property));
  });
  copy.style.background = getComputedStyle(document.body).backgroundColor;
  download(`${name}.svg`, new Blob([new XMLSerializer().serializeToString(copy)], { type: "image/svg+xml" }));
}
