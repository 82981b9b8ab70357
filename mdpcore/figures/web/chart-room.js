// Finding room for a label among a chart's curves and its other labels.
// A box is {x, y, width, height}, with x and y at its middle. Lengths are pixels of the plot, y downwards.

import { groupBy } from "./scene/groups.js";

const CELL = 24; // no box of a curve or a dot is larger
const STEP = 4; // between the boxes that stand for a line
const CLEARANCE = 2;
const GAPS = [7, 12, 20, 32, 48, 70, 100, 140];
const LONGEST_WITHOUT_LEADER = 12;
const CROSSING_PRICE = 40; // of a leader over a curve, or a label by a rival or over a rule, in pixels of distance
const WAYS = Array.from({ length: 16 }, (_, at) => [Math.cos((at * Math.PI) / 8), Math.sin((at * Math.PI) / 8)]);

const touches = (one, other) =>
  2 * Math.abs(one.x - other.x) < one.width + other.width + 2 * CLEARANCE &&
  2 * Math.abs(one.y - other.y) < one.height + other.height + 2 * CLEARANCE;

const cheapestFirst = (offers) => offers.toSorted((one, other) => one.price - other.price);

export const hits = (boxes, box) => boxes.some((other) => touches(box, other));

export const square = ({ x, y }, side) => ({ x, y, width: side, height: side });

/** Boxes along the part of a line that is within `height`. A point that is not finite breaks it. */
export function along(points, thickness, height) {
  const boxes = [];
  const add = (point) => {
    const last = boxes.at(-1);
    if (!last || Math.hypot(point.x - last.x, point.y - last.y) >= STEP / 2) boxes.push(square(point, thickness));
  };
  for (const [at, to] of points.entries()) {
    const from = points[at - 1];
    if (!from || !Number.isFinite(from.x + from.y + to.x + to.y)) continue;
    const edges = [-STEP, height + STEP].map((y) => (y - from.y) / (to.y - from.y));
    const [first, last] = [Math.max(0, Math.min(...edges)), Math.min(1, Math.max(...edges))];
    if (!(first < last)) continue;
    const count = Math.ceil(((last - first) * Math.hypot(to.x - from.x, to.y - from.y)) / STEP);
    for (let step = 0; count && step <= count; step++) {
      const share = first + ((last - first) * step) / count;
      add({ x: from.x + share * (to.x - from.x), y: from.y + share * (to.y - from.y) });
    }
  }
  return boxes;
}

/** A test of whether a box touches one of these small ones, which a noisy curve has by the ten thousand. */
export function touchesAny(boxes) {
  const cell = (length) => Math.floor(length / CELL);
  const cells = groupBy(boxes, ({ x, y }) => cell(x) * 1000 + cell(y));
  return (box) => {
    const [across, down] = [box.width, box.height].map((side) => (side + CELL) / 2 + CLEARANCE);
    for (let column = cell(box.x - across); column <= cell(box.x + across); column++) {
      for (let row = cell(box.y - down); row <= cell(box.y + down); row++) {
        if (hits(cells.get(column * 1000 + row) ?? [], box)) return true;
      }
    }
    return false;
  };
}

/** `bounds` is {left, top, right, bottom}. No label lies where `isInked(box)` or on the boxes of `written`,
 * and one lies where `isRuled(box)` only if all else is far away. */
export function room(bounds, { isInked, isRuled }, written = []) {
  const taken = [...written];
  const inside = ({ x, y, width, height }) =>
    x - width / 2 >= bounds.left && x + width / 2 <= bounds.right && y - height / 2 >= bounds.top && y + height / 2 <= bounds.bottom;

  /** The box whose nearest side or corner is `gap` from the anchor in that direction. */
  function spot(anchor, [across, down], gap, size) {
    const end = { x: anchor.x + across * (gap + anchor.radius), y: anchor.y + down * (gap + anchor.radius) };
    const side = (way) => Math.max(-0.5, Math.min(0.5, way * 1.4));
    const box = { x: end.x + side(across) * size.width, y: end.y + side(down) * size.height, ...size };
    const start = { x: anchor.x + across * (anchor.radius + 1), y: anchor.y + down * (anchor.radius + 1) };
    return { box, start, end };
  }

  return {
    taken,
    /** The cheapest free place by one of `anchors`, each {x, y, radius, price}, which it takes. There may be none.
     * `lean` is the direction that is preferred, and the gap is from `least` to `reach`. Without a leader, a label
     * keeps further from any box that `isRival` than from its anchor. */
    place(size, anchors, { lean = [0, -1], least = 0, reach = Infinity, isRival } = {}) {
      const sides = cheapestFirst(
        GAPS.filter((gap) => gap >= least && gap <= reach).flatMap((gap) =>
          WAYS.map((way) => ({ way, gap, price: gap - 3 * (way[0] * lean[0] + way[1] * lean[1]) })),
        ),
      );
      const words = taken.filter(({ width }) => width); // a leader may cross another
      let best = { price: Infinity };
      for (const anchor of cheapestFirst(anchors)) {
        for (const { way, gap, price } of sides) {
          if (anchor.price + price >= best.price) break;
          const { box, start, end } = spot(anchor, way, gap, size);
          if (!inside(box) || hits(taken, box) || isInked(box)) continue;
          const path = along([start, end], 0, bounds.bottom);
          if (path.some((point) => hits(words, point))) continue;
          const [crossed, led] = [path.slice(2).filter(isInked).length, gap > LONGEST_WITHOUT_LEADER];
          const misleads = !led && Boolean(isRival?.({ ...box, width: box.width + 4 * gap, height: box.height + 4 * gap }));
          const full = anchor.price + price + 2 * crossed + CROSSING_PRICE * ((crossed > 0) + misleads + 2 * isRuled(box));
          if (full < best.price) best = { price: full, box, path: led ? path : [], leader: led && [start, end], ruled: isRuled(box) };
        }
      }
      if (!best.box) return undefined;
      taken.push(best.box, ...best.path);
      return best;
    },
  };
}
