// What moves over a grid: a policy's arrows, jumps to distant cells, and trails.
import { arrowPaths, bow, distance, leftOf, mix, moved, pointAt, tangentAt, towards, trimmed } from "./curves.js";
import { colourOf, round, shape } from "./dom.js";

export const CELL = 72; // a cell's side in the scene
const SMALLEST_ARROW = 11; // on the screen

export const keypadWay = (digit) =>
  towards({ x: 0, y: 0 }, { x: ((digit - 1) % 3) - 1, y: Math.floor((digit - 1) / 3) - 1 });

/** Arrows from each cell's centre, or pointers at its edges beside a number. Far out, only some cells get one. */
export function drawPolicy(nodes, frame, side, numbered) {
  const stride = Math.ceil(SMALLEST_ARROW / side);
  const size = stride * CELL;
  const strengths = new Map();
  for (const node of nodes) {
    if (node.source.cell.some((at) => at % stride !== stride >> 1)) continue;
    const chances = [...node.ways].map((_, at) => frame.policy(node.firstMove + at));
    const alone = chances.filter((chance) => chance >= 0.05).length === 1;
    chances.forEach((chance, at) => {
      if (chance < 0.05 || (node.ways[at] === "5" && (node.source.goal || numbered))) return;
      const opacity = frame.faded(node.index) ? 0.25 : chance > 0.6 ? 1 : chance > 0.2 ? 0.75 : 0.45;
      const mark = numbered
        ? pointer(node, node.ways[at], chance)
        : needle(node, node.ways[at], chance, size, alone);
      strengths.set(opacity, (strengths.get(opacity) ?? "") + mark);
    });
  }
  return [...strengths].map(([opacity, d]) => shape("path", { d, opacity }));
}

/** A polygon from [forward, sideways] pairs that describe its left half. */
function mirrored(origin, way, half) {
  const outline = [...half, ...half.map(([forward, aside]) => [forward, -aside]).reverse()];
  const corners = outline.map(
    ([forward, aside]) =>
      `${Math.round(origin.x + way.x * forward + way.y * aside)} ${Math.round(origin.y + way.y * forward - way.x * aside)}`,
  );
  return `M${corners.join(" ")}z`;
}

function pointer(node, digit, chance) {
  const size = CELL * (0.06 + 0.07 * chance);
  return mirrored(node, keypadWay(digit), [
    [0.47 * CELL - size, size],
    [0.47 * CELL, 0],
  ]);
}

function needle(node, digit, chance, size, alone) {
  if (digit === "5")
    return mirrored(node, { x: 1, y: 0 }, [
      [-0.12 * size, 0],
      [0, 0.12 * size],
      [0.12 * size, 0],
    ]);
  const tip = size * (alone ? 0.28 : 0.2 + 0.18 * Math.sqrt(chance));
  const head = size * (alone ? 0.25 : 0.09 + 0.08 * chance);
  const [tail, shaft] = [alone ? -tip : 0, 0.19 * head];
  return mirrored(node, keypadWay(digit), [
    [tail, shaft],
    [tip - head, shaft],
    [tip - head, 0.66 * head],
    [tip, 0],
  ]);
}

function jumpCurve(from, to) {
  const small = (node) => ({ x: node.x, y: node.y, halfWidth: 0.3 * CELL, halfHeight: 0.3 * CELL });
  return trimmed(bow(small(from), small(to), 0.5 * CELL));
}

export function drawJump({ from, to, pays }, { nodes }, pixel, thin, write) {
  const curve = jumpCurve(nodes[from], nodes[to]);
  const { shaft, head } = arrowPaths(curve, 2 * pixel * thin, pixel * thin);
  // The label stands where the curve crosses a corner between cells, clear of what they hold.
  const cornerGap = ({ x, y }) =>
    Math.hypot(x / CELL - Math.round(x / CELL), y / CELL - Math.round(y / CELL));
  const spots = [0.5, 0.55, 0.6, 0.65, 0.7, 0.75, 0.8].map((t) =>
    moved(pointAt(curve, t), leftOf(tangentAt(curve, t)), 2),
  );
  const spot = spots.reduce((best, each) => (cornerGap(each) < cornerGap(best) - 0.01 ? each : best));
  return [
    shape("path", {
      class: "mdp-shaft",
      d: shaft,
      "stroke-width": round(2 * pixel * thin),
      "stroke-dasharray": `${round(5 * pixel)} ${round(4 * pixel)}`,
    }),
    shape("path", { class: "mdp-head", d: head }),
    pays && write(pays, spot),
  ];
}

/** A line through the cells passed, broken where the path jumps. */
export function drawTrail({ nodes }, trail, width) {
  const passed = trail.nodes.flatMap((index) => nodes[index] ?? []);
  const strokes = passed.map((node, at) => {
    const near = at > 0 && distance(passed[at - 1], node) < 1.5 * CELL;
    return `${near ? "L" : "M"}${node.x} ${node.y}l0 0`;
  });
  return shape("path", { d: strokes.join(""), "stroke-width": round(width) });
}

/** Trails in their own colours, shifted so that none hides another. */
export function drawRoutes(geometry, routes, width) {
  return routes.map((route, at) => {
    const shift = round(1.15 * width * (at - (routes.length - 1) / 2));
    const look = { class: "mdp-trail", style: colourOf(route.colour), transform: `translate(${shift} ${shift})` };
    return shape("g", look, [drawTrail(geometry, route, width)]);
  });
}

/** The way of the trail's last move, as a function from 0 to 1. */
export function lastMoveOnGrid({ nodes }, { trail }) {
  const [from, to] = trail.nodes.slice(-2).map((index) => nodes[index]);
  if (!from || !to) return null;
  if (from === to) return (t) => mix(from, { x: from.x, y: from.y - 0.15 * CELL }, Math.sin(Math.PI * t));
  return (t) => mix(from, to, t);
}
