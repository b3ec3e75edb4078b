// One point's panel alone: of the point in the address, or of the view's own `link`.

import { pointPanel, toPoints } from "lh/panel.js";

export default function (root, data, app) {
  const panel = pointPanel(app, data.link);
  root.append(panel.element);
  // A search for the link's own word stays here.
  const found = (row) => (app.names[row] === data.link.name ? {} : toPoints(app)());
  return { update: panel.update, found: data.link && found };
}
