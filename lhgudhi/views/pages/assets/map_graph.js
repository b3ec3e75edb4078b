// The map's data, and the questions that the page asks of it.
function unpack(text, Type) {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let n = 0; n < binary.length; n++) bytes[n] = binary.charCodeAt(n);
  return new Type(bytes.buffer);
}

const WORDS = DATA.words;
const EDGES = unpack(DATA.edges, Uint32Array);
const NODES = [];
const HOMES = WORDS.map(() => []);
{
  const members = unpack(DATA.members, Uint32Array);
  let start = 0;
  for (const size of DATA.sizes) NODES.push(Array.from(members.subarray(start, (start += size))));
  NODES.forEach((rows, node) => rows.forEach((row) => HOMES[row].push(node)));
}
const LINKS = NODES.map(() => []);
for (let e = 0; e < EDGES.length; e += 3) {
  LINKS[EDGES[e]].push([EDGES[e + 1], EDGES[e + 2]]);
  LINKS[EDGES[e + 1]].push([EDGES[e], EDGES[e + 2]]);
}
const FOLDED = WORDS.map((word) => word.toLowerCase());

function rowOf(text) {
  const exact = WORDS.indexOf(text.trim());
  return exact >= 0 ? exact : FOLDED.indexOf(text.trim().toLowerCase());
}

function rowsLike(text, most) {
  const start = text.trim().toLowerCase();
  const rows = new Set(start && rowOf(text) >= 0 ? [rowOf(text)] : []);
  for (let row = 0; start && row < WORDS.length && rows.size < most; row++) if (FOLDED[row].startsWith(start)) rows.add(row);
  return [...rows];
}

// Dijkstra's algorithm; costs are small whole numbers, so buckets serve as its queue.
function pathBetween(from, to) {
  const next = new Map();
  const buckets = [HOMES[to].map((node) => [node, -1])];
  for (let cost = 0; cost < buckets.length; cost++)
    for (const [node, toward] of buckets[cost] ?? []) {
      if (next.has(node)) continue;
      next.set(node, toward);
      if (HOMES[from].includes(node)) {
        const path = [node];
        while (next.get(path.at(-1)) >= 0) path.push(next.get(path.at(-1)));
        return path;
      }
      for (const [other, step] of LINKS[node]) if (!next.has(other)) (buckets[cost + step] ??= []).push([other, node]);
    }
  return [];
}

let unpacked = null;
function detailsOf(row) {
  const { steps, senseShape, ...packed } = DATA.details;
  const types = { barStarts: Uint32Array, degrees: Uint8Array, ends: Uint16Array, horizons: Uint16Array, senses: Int32Array };
  unpacked ??= Object.fromEntries(Object.entries(types).map(([name, Type]) => [name, unpack(packed[name], Type)]));
  const { barStarts, degrees, ends, horizons, senses } = unpacked;
  const bars = [];
  for (let n = barStarts[row]; n < barStarts[row + 1]; n++)
    bars.push([degrees[n], ends[2 * n] / steps, ends[2 * n + 1] === 65535 ? null : ends[2 * n + 1] / steps, ""]);
  const [count, width] = senseShape;
  const groups = Array.from({ length: count }, (_, n) => {
    const start = (row * count + n) * width;
    return Array.from(senses.subarray(start, start + width)).filter((member) => member >= 0);
  });
  return { bars, horizon: horizons[row] / steps, senses: groups.filter((group) => group.length) };
}
