// Mapper's graph, and the questions that the page asks of it.

import { listAt } from "lh/lists.js";

export function mapGraph({ nodes, edges, costs }) {
  const members = Array.from({ length: nodes.starts.length - 1 }, (_, node) => listAt(nodes, node));
  const homes = Array.from({ length: nodes.rows.length / 2 }, () => []); // every word is in two nodes
  const links = members.map(() => []);
  members.forEach((rows, node) => rows.forEach((row) => homes[row].push(node)));
  costs.forEach((cost, edge) => {
    const a = edges[2 * edge], b = edges[2 * edge + 1];
    links[a].push([b, cost]);
    links[b].push([a, cost]);
  });

  // Dijkstra's algorithm; costs are small whole numbers, so buckets serve as its queue.
  function path(from, to) {
    const next = new Map(), buckets = [homes[to].map((node) => [node, -1])];
    for (let cost = 0; cost < buckets.length; cost++) {
      for (const [node, toward] of buckets[cost] ?? []) {
        if (next.has(node)) continue;
        next.set(node, toward);
        if (homes[from].includes(node)) {
          const found = [node];
          while (next.get(found.at(-1)) >= 0) found.push(next.get(found.at(-1)));
          return found;
        }
        for (const [other, step] of links[node]) if (!next.has(other)) (buckets[cost + step] ??= []).push([other, node]);
      }
    }
    return [];
  }

  return {
    members, homes, path,
    neighbours: (node) => links[node].map(([other]) => other),
    firstShared: (a, b) => members[a].filter((row) => homes[row].includes(b)).sort()[0],
    rowsIn: (some) => Uint32Array.from(new Set(some.flatMap((node) => [...members[node]]))).sort(),
  };
}
