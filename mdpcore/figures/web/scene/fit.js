// Fits a graph into a panel. Positions are drawn together or apart, a little more on one axis than on
// the other, so that type stays as large as it can without anything colliding.
import { arrange, MOST_SEARCHED } from "./arrange.js";
import { clearance, distance, lengthOf, rim, towards } from "./curves.js";
import { bundledActions } from "./links.js";
import { boxAround } from "./space.js";

const SHORTEST_LINK = 26;
const MOST_STRETCH = 1.7;
const MOST_SPREAD = 1.25;
const READABLE_ZOOM = 0.68; // labels of 11 px
const DENSE = 5; // arrows per state

/** Type gains little from growing past its usual size, and loses much below a readable one. */
const legibility = (zoom) => Math.min(zoom, Math.sqrt(zoom)) * Math.min(1, zoom / READABLE_ZOOM) ** 2;

export const zoomToFit = (bounds, panel, most) =>
  Math.min(most, panel.width / bounds.width, panel.height / bounds.height);

/** By how much faults lower a geometry's merit. Nodes that touch are the worst. */
function penalty({ nodes, links, labels, space, dropped }) {
  let count = dropped + links.filter(({ curve, from, to }) => space.blocks(curve, [from, to])).length;
  count += links.filter((link) => link.kind !== "stem" && lengthOf(link.curve) < SHORTEST_LINK).length;
  let factor = 1 + 0.4 * Math.min(count, 2 + count / 3);
  factor += (0.03 * links.reduce((sum, link) => sum + (link.congestion ?? 0), 0)) / (links.length || 1);
  factor += 0.03 * labels.filter((label) => label.doubtful).length;
  for (const [at, node] of nodes.entries()) {
    for (const other of nodes.slice(0, at)) {
      const near = distance(node, other) < node.halfWidth + other.halfWidth + 8;
      if (near && clearance(other, rim(node, towards(node, other))) < 8) factor *= 5;
    }
  }
  return factor;
}

/** Tries smaller and smaller zooms, while one could still beat the best so far. */
function search(scene, panel, mostZoom, options) {
  const extent = boxAround(scene.nodes);
  const step = (options.only?.size ?? scene.arrows.length) > 20 ? 0.8 : 0.9; // each try costs more
  let rims = { x: 100, y: 90 }; // what lies outside the nodes' centres
  let best = { merit: 0 };
  for (let zoom = mostZoom; legibility(zoom) > best.merit && zoom > 0.1; zoom *= step) {
    let spread;
    for (let attempt = 0; attempt < 2; attempt++) {
      const x = Math.min(MOST_SPREAD, (panel.width / zoom - rims.x) / (extent.width || 1));
      const y = Math.min(MOST_SPREAD, (panel.height / zoom - rims.y) / (extent.height || 1));
      const next = { x: Math.min(x, y * MOST_STRETCH), y: Math.min(y, x * MOST_STRETCH) };
      if (Math.min(x, y) < 0.25 || (spread && distance(spread, next) < 0.01)) break;
      spread = next;
      const geometry = arrange(scene, { ...options, spread });
      const { width, height } = geometry.bounds;
      rims = { x: width - extent.width * spread.x, y: height - extent.height * spread.y };
      const merit = legibility(zoomToFit(geometry.bounds, panel, mostZoom)) / penalty(geometry);
      if (merit > best.merit) best = { geometry, merit };
    }
  }
  return best.geometry ?? arrange(scene, options);
}

/**
 * Returns `fit(inUse)`, which gives the geometry for the panel. Where the whole graph is dense or has
 * no room for its labels, that holds only the arrows `inUse`, and has `thinned` set.
 */
export function graphFitter(scene, panel, mostZoom, options) {
  const found = new Map();
  const large = Math.max(scene.arrows.length, scene.nodes.length) > MOST_SEARCHED;
  const dense = bundledActions(scene).flatMap(({ outcomes }) => outcomes).length > Math.max(16, DENSE * scene.nodes.length);
  const fitted = (arrows) => {
    const key = String(arrows);
    if (!found.has(key)) {
      const own = { ...options, only: arrows && new Set(arrows) };
      found.set(key, {
        ...(large ? arrange(scene, own) : search(scene, panel, mostZoom, own)),
        thinned: Boolean(arrows),
      });
    }
    return found.get(key);
  };
  const cramped = ({ dropped, bounds }) => dropped > 0 || zoomToFit(bounds, panel, 1) < 0.8 * READABLE_ZOOM;
  return (inUse) => fitted(inUse && !large && (dense || cramped(fitted(null))) ? inUse : null);
}
