const picker = byId("word");
const slider = byId("epsilon");

function componentsOf(size, edges) {
  const parents = Array.from({ length: size }, (_, n) => n);
  const root = (n) => (parents[n] === n ? n : (parents[n] = root(parents[n])));
  for (const [u, w] of edges) {
    const [a, b] = [root(u), root(w)];
    parents[Math.max(a, b)] = Math.min(a, b);
  }
  const roots = parents.map((_, n) => root(n));
  const order = [...new Set(roots)];
  return roots.map((r) => order.indexOf(r));
}

function draw() {
  const link = DATA.links[picker.value];
  const epsilon = Number(slider.value);
  const size = link.entries.filter((entry) => entry <= epsilon).length;
  const edges = link.edges.filter((edge) => edge[2] <= epsilon);
  const labels = componentsOf(size, edges);
  const at = link.places.map(([x, y]) => [50 + 520 * x, 30 + 470 * y]);
  const opacity = Math.min(0.8, 7 / Math.sqrt(edges.length + 1));
  byId("link").replaceChildren(
    ...edges.map(([u, w]) => svg("line", { x1: at[u][0], y1: at[u][1], x2: at[w][0], y2: at[w][1], stroke: "#9aa0a6", opacity })),
    ...at.map(([cx, cy], n) => svg("circle", { cx, cy, r: n < size ? 6 : 2, fill: n < size ? colour(labels[n]) : "#d0d6dd" })),
    ...labels.map((_, n) => svg("text", { x: at[n][0], y: at[n][1] - 10 }, link.words[n])),
  );
  drawBarcode(byId("barcode"), link.bars, link.low, link.high, 520, 110, epsilon);
  const betti = [size ? 0 : 1, 0, 0];
  for (const [degree, birth, death] of link.bars) betti[degree] += birth <= epsilon && (death === null || epsilon < death);
  byId("scale").value = `ε = ${rounded(epsilon)}${DATA.unit}`;
  byId("betti").textContent = `Neighbours: ${size}. Components: ${new Set(labels).size}. Loops: ${betti[2]}. Local Betti numbers: ${betti.join(" ")}.`;
}

function pick() {
  const link = DATA.links[picker.value];
  Object.assign(slider, { min: link.low, max: link.high, value: link.epsilon });
  draw();
}

const table = ({ columns, rows }) =>
  html("table", {}, html("tr", {}, ...columns.map((name) => html("th", {}, name))),
    ...rows.map((row) => html("tr", {}, ...row.map((cell) => html("td", {}, cell)))));

byId("headline").textContent = DATA.headline;
for (const span of document.querySelectorAll(".noun")) span.textContent = DATA.noun;
byId("rips").hidden = DATA.shells;
byId("shell").hidden = !DATA.shells;
byId("coverage").textContent = DATA.coverage;
const choices = DATA.links.map((link, n) => html("option", { value: n }, link.word));
picker.append(...choices.sort((a, b) => a.text.localeCompare(b.text, undefined, { numeric: true })));
picker.value = 0;
picker.onchange = pick;
slider.oninput = draw;
if (DATA.links.length) pick();
else byId("explorer").hidden = true;
for (const section of DATA.sections)
  byId("sections").append(
    html("h2", {}, section.title),
    html("p", { class: "quiet" }, section.text),
    html("div", { class: "pair" }, ...section.figures.map(([alt, src]) => html("img", { alt, src }))),
    html("div", { class: "tables" }, ...section.tables.map((content) => html("div", {}, html("h3", {}, content.title), table(content)))),
  );
