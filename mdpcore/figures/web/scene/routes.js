// Gives every link its curve: each takes the cheapest of a few shapes, given those already drawn.
import { along, bow, clearance, distance, heading, leftOf, line, loop, mix, moved, pointAt, rim, towards, trimmed } from "./curves.js";
import { groupBy } from "./groups.js";
import { beside, LABEL_SIZE } from "./labels.js";
import { byPrice, cheapest } from "./space.js";

const DOT = 4.5;
const BACK_BEND = 26; // of a branch that returns to its own state
const START_LENGTH = 42;
const turns = (count) => Array.from({ length: count }, (_, at) => (2 * Math.PI * at) / count);
const bothWays = (sizes) => sizes.flatMap((size) => (size ? [size, -size] : [0]));

/**
 * Sets `curve` on every link, and `dot` on every stem; `congestion` is what its route cost.
 * A `thorough` search lets each choose again.
 */
export function route({ arrows, forks, starts }, { space, centre, thorough, measure }) {
  const outward = (node) => towards(centre, node);
  const jobs = [
    ...fanned(arrows.filter((link) => link.from !== link.to)).map((job) => arrowJob(job, space, centre)),
    ...forks.map((stem) => forkJob(stem, space, outward(stem.from), thorough, measure)),
    ...starts.map((link) => startJob(link, space, outward(link.to))),
    ...arrows.filter((link) => link.from === link.to).map((link) => loopJob(link, space, outward(link.to))),
  ];
  for (let pass = 0; pass < (thorough ? 3 : 1); pass++) {
    let changed = false;
    for (const job of jobs) {
      for (const link of pass ? job.links : []) space.route(link.curve, -1);
      for (const box of job.reserved ?? []) space.reserve(box, -1);
      job.sorted ??= byPrice(job.options());
      const choice = cheapest(job.sorted, job.cost);
      changed ||= choice.price !== job.price;
      job.price = choice.price;
      job.links[0].congestion = choice.cost - choice.price;
      job.apply(choice);
    }
    if (!changed) break;
  }
}

function curveJob(link, space, options) {
  return {
    links: [link],
    options,
    cost: ({ curve }, limit) => space.routeCost(curve, [link.from, link.to], limit),
    apply({ curve }) {
      link.curve = link.from === link.to ? curve : trimmed(curve);
      space.route(link.curve);
    },
  };
}

/** Arrows between the same two nodes fan out evenly. Short ones choose first. */
function fanned(links) {
  const fans = groupBy(links, ({ from, to }) => [from.index, to.index].sort().join());
  const jobs = [...fans.values()].flatMap((fan) => {
    const forward = (link) => link.from.index < link.to.index;
    const span = distance(fan[0].from, fan[0].to);
    const gap = Math.min(56, Math.max(fan.length > 2 ? 42 : 28, 0.24 * span));
    return fan
      .sort((one, other) => forward(other) - forward(one))
      .map((link, at) => ({
        link,
        span,
        bend: ((fan.length - 1) / 2 - at) * gap * (forward(link) ? 1 : -1),
      }));
  });
  return jobs.sort((one, other) => one.span - other.span);
}

function arrowJob({ link, span, bend }, space, centre) {
  const { from, to } = link;
  const inward = (to.y - from.y) * (centre.x - from.x) - (to.x - from.x) * (centre.y - from.y);
  const extras = bothWays([0, 22, 38, 56, 78, 104, 135].filter((extra) => extra < 0.6 * span));
  return curveJob(link, space, () =>
    extras.map((extra) => ({
      curve: bow(from, to, bend + extra),
      price: (extra ? 5 : 0) + Math.abs(extra) / 9 + (extra * inward > 0 ? 1 : 0),
    })),
  );
}

function startJob(link, space, outward) {
  return curveJob(link, space, () =>
    turns(8).map((angle) => {
      const way = heading(angle);
      const tip = rim(link.to, way, 2);
      const price = 1.5 * Math.abs(way.y) + 0.4 * way.x - 1.5 * along(way, outward) + Math.abs(way.x * way.y);
      return { curve: line(moved(tip, way, START_LENGTH), tip), price };
    }),
  );
}

function loopJob(link, space, outward) {
  return curveJob(link, space, () =>
    turns(16).flatMap((angle, at) => {
      const way = heading(angle);
      const price = 0.8 * way.y - 1.2 * along(way, outward) + (at % 4 ? 1 : 0) + (at % 2 ? 0.5 : 0);
      return [
        { curve: loop(link.from, angle, 36), price },
        { curve: loop(link.from, angle, 66), price: price + 8 },
      ];
    }),
  );
}

/**
 * A stem's dot stands on the way to its outcomes, where its branches run most freely.
 * Its name needs room on one `side`, and a branch back to its state takes the other.
 */
function forkJob(stem, space, outward, thorough, measure) {
  const { from, branches } = stem;
  const away = branches.map((branch) => branch.to).filter((to) => to !== from);

  const back = branches.find((branch) => branch.to === from);
  const direct = away.map((to) => clearance(to, rim(from, towards(from, to))));
  const far = away.length > 0 && Math.min(...direct) > 260;
  const reaches = !thorough ? [58] : far ? [66, 96, 130, 170] : [48, 66, 88, 116];

  const bestBranch = (branch, { dot, side }, sizes, limit) => {
    const { to } = branch;
    const [onward, span] = [towards(from, dot), Math.min(300, distance(dot, to))];
    const bends =
      branch === back
        ? [BACK_BEND * side]
        : bothWays(to === from ? [26, 44] : sizes.map((size) => size * span));
    const options = bends.map((bend) => {
      const curve = bow(dot, to, bend);
      const turn = to === from ? 0 : 1 - along(onward, towards(dot, curve[1]));
      return { curve, price: Math.abs(bend) / 10 + 3 * turn };
    });
    return cheapest(byPrice(options), ({ curve }, left) =>
      space.routeCost(curve, [to, to], Math.min(left, limit)),
    );
  };

  const labelRooms = ({ dot, side }) => {
    const onward = towards(from, dot);
    const way = moved({ x: 0, y: 0 }, leftOf(onward), side);
    const room = (link, point, direction) => beside(point, direction, 6, measure(link.text, LABEL_SIZE) / 2);
    return [
      stem.text && room(stem, mix(rim(from, onward), dot, 0.55), way),
      back?.text && room(back, pointAt(bow(dot, from, BACK_BEND * side), 0.4), { x: -way.x, y: -way.y }),
    ].filter(Boolean);
  };

  const optionsAt = (way, reach) => {
    const { x, y } = rim(from, way, reach);
    const dot = { x, y, halfWidth: DOT, halfHeight: DOT };
    const gaps = away.map((to) => clearance(to, dot));
    const detour =
      gaps.reduce((sum, gap, at) => sum + gap + reach - direct[at], 0) / Math.sqrt(away.length || 1);
    const cramped = gaps.reduce((sum, gap) => sum + Math.max(0, 62 - gap), 0);
    const price = detour / 8 + cramped / 2 + Math.abs(reach - (far ? 100 : 66)) / 12;
    // The way back is best on the side where the other outcomes are not, and never along one of them.
    const lean = away.reduce((sum, to) => sum + along(leftOf(way), towards(dot, to)), 0);
    const turned = (away.length ? 0.2 : 2) * along(way, outward);
    return [1, -1].map((side) => {
      const returning = towards(dot, bow(dot, from, BACK_BEND * side)[1]);
      const clashes = back ? away.filter((to) => along(returning, towards(dot, to)) > 0.93).length : 0;
      return { dot, side, price: price - turned + (back ? -2 : 1) * side * lean + 12 * clashes };
    });
  };

  return {
    links: [stem, ...branches],
    options: () =>
      turns(thorough ? 24 : 12).flatMap((angle) =>
        reaches.flatMap((reach) => optionsAt(heading(angle), reach)),
      ),
    cost(option, limit) {
      const { dot } = option;
      let cost = 2 * space.routeCost(line(from, dot), [from, from], limit);
      cost += 2 * space.routeCost(line(dot, dot), [from, from], limit);
      if (cost < limit) for (const box of labelRooms(option)) cost += 3 * space.boxCost(box);
      for (const branch of branches)
        if (cost < limit) cost += bestBranch(branch, option, [0, 0.2], limit - cost).cost;
      return cost;
    },
    apply(option) {
      const { dot } = option;
      Object.assign(stem, { dot, curve: line(rim(from, towards(from, dot), 1), dot) });
      space.route(stem.curve);
      for (const branch of branches.toSorted((one, other) => (other === back) - (one === back))) {
        branch.curve = trimmed(bestBranch(branch, option, [0, 0.07, 0.14, 0.22, 0.32, 0.45], Infinity).curve);
        space.route(branch.curve);
      }
      this.reserved = labelRooms(option);
      for (const box of this.reserved) space.reserve(box);
    },
  };
}
