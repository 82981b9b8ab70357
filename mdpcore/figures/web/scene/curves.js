// Points {x, y}, pills {x, y, halfWidth, halfHeight} and cubic Bézier curves [p0, p1, p2, p3].
import { round } from "./dom.js";

export const clamp = (number, low, high) => Math.max(low, Math.min(high, number));
export const mix = (a, b, t) => ({ x: a.x + (b.x - a.x) * t, y: a.y + (b.y - a.y) * t });
export const distance = (a, b) => Math.sqrt((a.x - b.x) ** 2 + (a.y - b.y) ** 2);
export const moved = (point, way, by) => ({ x: point.x + way.x * by, y: point.y + way.y * by });
export const heading = (angle) => ({ x: Math.cos(angle), y: Math.sin(angle) });
export const leftOf = (way) => ({ x: way.y, y: -way.x });
export const along = (a, b) => a.x * b.x + a.y * b.y;

export function towards(a, b) {
  const length = distance(a, b);
  return length ? { x: (b.x - a.x) / length, y: (b.y - a.y) / length } : { x: 1, y: 0 };
}

export function pointAt([a, b, c, d], t) {
  const s = 1 - t;
  const [p, q, r, u] = [s * s * s, 3 * s * s * t, 3 * s * t * t, t * t * t];
  return { x: p * a.x + q * b.x + r * c.x + u * d.x, y: p * a.y + q * b.y + r * c.y + u * d.y };
}

export const tangentAt = (curve, t) => towards(pointAt(curve, t - 0.01), pointAt(curve, t + 0.01));
export const reversed = (curve) => curve.toReversed();

/** Within a few percent: the mean of the chord and the control polygon. */
export function lengthOf([a, b, c, d]) {
  return (distance(a, d) + distance(a, b) + distance(b, c) + distance(c, d)) / 2;
}

/** The part before `t`, by de Casteljau's construction. */
function upTo([a, b, c, d], t) {
  const [ab, bc, cd] = [mix(a, b, t), mix(b, c, t), mix(c, d, t)];
  const abc = mix(ab, bc, t);
  return [a, ab, abc, mix(abc, mix(bc, cd, t), t)];
}

/** How far a point lies outside a pill. */
export function clearance(pill, point) {
  const across = Math.max(Math.abs(point.x - pill.x) - (pill.halfWidth - pill.halfHeight), 0);
  return Math.sqrt(across ** 2 + (point.y - pill.y) ** 2) - pill.halfHeight;
}

/** The curve without its last stretch, on which `inside` holds. */
function cut(curve, inside, from = 0.2) {
  let [low, high] = [from, 1];
  for (let step = 0; step < 10; step++) {
    const middle = (low + high) / 2;
    if (inside(pointAt(curve, middle))) high = middle;
    else low = middle;
  }
  return upTo(curve, low);
}

/** The point `gap` outside a pill, in the given direction from its centre. */
export function rim(pill, way, gap = 0) {
  const [straight, radius] = [pill.halfWidth - pill.halfHeight, pill.halfHeight + gap];
  const [x, y] = [Math.abs(way.x), Math.abs(way.y)];
  const onSide = x * radius <= straight * y;
  return moved(pill, way, onSide ? radius / y : straight * x + Math.sqrt(radius ** 2 - (straight * y) ** 2));
}

/** From one centre to another, bulging to its left by `bend`. */
export function bow(from, to, bend) {
  const control = moved(mix(from, to, 0.5), leftOf(towards(from, to)), 2 * bend);
  return [from, mix(from, control, 2 / 3), mix(to, control, 2 / 3), to];
}

/** The part of a bow that lies between its two pills. */
export function trimmed(curve) {
  const [from, , , to] = curve;
  const ended = cut(curve, (point) => clearance(to, point) < 2);
  return reversed(cut(reversed(ended), (point) => clearance(from, point) < 1));
}

export function line(from, to) {
  return [from, mix(from, to, 1 / 3), mix(from, to, 2 / 3), to];
}

/** From a pill back to itself, clockwise, reaching about `reach` out at `angle`. */
export function loop(pill, angle, reach) {
  const way = heading(angle);
  const straight = pill.halfWidth - pill.halfHeight;
  const centre = { x: pill.x + clamp(1.5 * way.x, -1, 1) * straight, y: pill.y };
  const end = (side) => {
    const point = moved(centre, heading(angle + 0.5 * side), pill.halfHeight);
    return rim(pill, towards(pill, point), 1.5);
  };
  const control = (side) => moved(end(side), heading(angle + 0.42 * side), 1.45 * reach);
  return [end(-1), control(-1), control(1), end(1)];
}

export function shifted(curve, by) {
  const way = leftOf(towards(curve[0], curve[3]));
  return curve.map((point) => moved(point, way, by));
}

const text = (point) => `${round(point.x)} ${round(point.y)}`;
export const pathOf = ([a, b, c, d]) => `M${text(a)}C${text(b)} ${text(c)} ${text(d)}`;

/** The paths of a shaft of that width and of the head in which it ends. */
export function arrowPaths(curve, width, unit = 1) {
  const size = Math.min(8.5 * unit + 1.5 * width, 0.6 * lengthOf(curve));
  const shaft = cut(curve, (point) => distance(point, curve[3]) < size - unit, 0.35);
  const way = towards(shaft[3], curve[3]);
  const base = moved(curve[3], way, -size);
  const [left, right] = [1, -1].map((side) => moved(base, leftOf(way), side * 0.48 * size));
  return { shaft: pathOf(shaft), head: `M${text(curve[3])}L${text(left)}L${text(right)}Z` };
}
