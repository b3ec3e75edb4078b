// Draws a cloud pixel by pixel with a depth buffer, which is quick enough to draw every point in every frame.

export const [SHOWN, FADED, HIDDEN] = [0, 1, 2];
const SHADES = 16, FOG = 0.5, FAINT = 0.86; // the shares of the ground in the farthest points and in faded ones

export function raster() {
  const canvas = document.createElement("canvas"), pen = canvas.getContext("2d");
  let image, pixels, depths, mixed, colours;

  function channels(colour) {
    pen.fillStyle = colour; // which reads back as #rrggbb
    return [1, 3, 5].map((at) => parseInt(pen.fillStyle.slice(at, at + 2), 16));
  }

  // For each colour: its shades from near to far, then its faded one.
  function shades(palette, ground) {
    const behind = channels(ground);
    return new Uint32Array(Uint8Array.from(palette.map(channels).flatMap((own) => Array.from({ length: SHADES + 1 }, (_, step) => {
      const share = step === SHADES ? FAINT : (FOG * step) / SHADES;
      return [...own.map((value, at) => value + share * (behind[at] - value)), 255];
    }).flat())).buffer);
  }

  function disc(radius, width) {
    const offsets = [], reach = Math.floor(radius);
    for (let y = -reach; y <= reach; y++) for (let x = -reach; x <= reach; x++) if (x * x + y * y <= radius * radius) offsets.push(y * width + x);
    return Int32Array.from(offsets);
  }

  // A point that is `raised` is larger, and shows through the others.
  return function draw(target, screen, { colouring: { codes }, states, raised }, palette, ground, size, radius) {
    const scale = Math.min(devicePixelRatio, 2), [width, height] = [size.width, size.height].map((side) => Math.round(side * scale));
    if (image?.width !== width || image.height !== height) {
      Object.assign(canvas, { width, height });
      image = new ImageData(width, height);
      [pixels, depths] = [new Uint32Array(image.data.buffer), new Float32Array(width * height)];
    }
    pixels.fill(0);
    depths.fill(Infinity);
    if (mixed !== (mixed = palette + ground)) colours = shades(palette, ground);
    const discs = [1, 1.3].map((factor) => disc(factor * radius * scale, width)), edge = 1.3 * radius * scale + 1;
    for (let mark = 0; mark < codes.length; mark++) {
      const x = screen[3 * mark] * scale, y = screen[3 * mark + 1] * scale, state = states[mark];
      if (state === HIDDEN || !(x > edge && y > edge && x < width - edge && y < height - edge)) continue;
      const away = screen[3 * mark + 2], shade = state === FADED ? SHADES : Math.max(0, Math.min(SHADES - 1, Math.floor((away + 0.15) * SHADES)));
      const up = state === FADED ? 0 : raised[mark], depth = away + (state === FADED ? 1e3 : -1e3 * up);
      const colour = colours[codes[mark] * (SHADES + 1) + shade], middle = Math.round(y) * width + Math.round(x), offsets = discs[up];
      for (let at = 0; at < offsets.length; at++) {
        const pixel = middle + offsets[at];
        if (depth >= depths[pixel]) continue;
        depths[pixel] = depth;
        pixels[pixel] = colour;
      }
    }
    pen.putImageData(image, 0, 0);
    target.drawImage(canvas, 0, 0, size.width, size.height);
  };
}
