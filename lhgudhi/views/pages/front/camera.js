// From positions in the plane or in space to pixels.

export const HOME = { x: 0, y: 0, zoom: 1, yaw: 0.6, pitch: 0.35 };

export const cameraText = ({ x, y, zoom, yaw, pitch }) => [x, y, zoom, yaw, pitch].map((n) => +n.toPrecision(5)).join("_");

export function cameraFrom(text = "") {
  const [x, y, zoom, yaw, pitch] = text.split("_").map(Number);
  return [x, y, zoom, yaw, pitch].every(Number.isFinite) && zoom > 0 ? { x, y, zoom, yaw, pitch } : { ...HOME };
}

// The positions as x, y, z within about [-1, 1]. With `stretch`, each axis fills that range.
export function fitted(positions, dimensions, stretch) {
  const count = positions.length / dimensions, found = new Float32Array(3 * count), middles = [], halves = [];
  for (let axis = 0; axis < dimensions; axis++) {
    const sorted = Float64Array.from({ length: count }, (_, at) => positions[at * dimensions + axis]).sort();
    // One stray point in space must not shrink all the others to a dot.
    const cut = dimensions > 2 ? Math.floor(count / 500) : 0;
    middles.push((sorted[cut] + sorted[count - 1 - cut]) / 2);
    halves.push((sorted[count - 1 - cut] - sorted[cut]) / 2);
  }
  const whole = dimensions > 2 ? 0.85 * Math.hypot(...halves) : Math.max(...halves);
  const units = halves.map((half) => (stretch ? half : whole) || 1);
  for (let at = 0; at < count; at++) {
    for (let axis = 0; axis < dimensions; axis++) {
      found[3 * at + axis] = (positions[at * dimensions + axis] - middles[axis]) / units[axis];
    }
  }
  return { points: found, middles, units };
}

// Pixels for one unit along x and along y.
export function unitsOf(camera, width, height, stretch) {
  const sides = stretch ? [width, height] : Array(2).fill(Math.min(width, height));
  return sides.map((side) => 0.44 * side * camera.zoom);
}

// Writes x, y and depth of every point into `screen`, given the pixels in a unit and the middle of the picture.
export function project(points, turned, camera, [across, up], [left, top], screen) {
  const [cy, sy, cp, sp] = [Math.cos(camera.yaw), Math.sin(camera.yaw), Math.cos(camera.pitch), Math.sin(camera.pitch)];
  for (let at = 0; at < points.length; at += 3) {
    let x = points[at], y = points[at + 1], depth = 0;
    if (turned) {
      const away = x * sy + y * cy, z = points[at + 2];
      x = x * cy - y * sy;
      y = z * cp + away * sp;
      depth = away * cp - z * sp;
    }
    screen[at] = left + (x - camera.x) * across;
    screen[at + 1] = top - (y - camera.y) * up;
    screen[at + 2] = depth;
  }
}
