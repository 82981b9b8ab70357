// The geometry of a graph: nodes, routed links and placed labels.
import { pointAt } from "./curves.js";
import { shortener } from "./dom.js";
import { placeLabels } from "./labels.js";
import { linksOf } from "./links.js";
import { route } from "./routes.js";
import { boxAround, Space } from "./space.js";

const RADIUS = 23;
const RADIUS_WITH_VALUE = 27;
const LONGEST_NAME = 24;
export const MOST_SEARCHED = 90; // a graph with more arrows or nodes gets one quick pass
export const VALUE_SIZE = 16;

function sizedNodes(scene, { measure, room }, spread) {
  const widest = room.values?.map((text) => measure(text, VALUE_SIZE));
  const halfHeight = widest ? RADIUS_WITH_VALUE : RADIUS;
  const short = shortener(scene.nodes.map(({ name }) => name), LONGEST_NAME);
  return scene.nodes.map((source, index) => {
    const text = short(source.name);
    const size = widest ? 17 : text.length > 3 ? 18 : 20;
    const inside = Math.max(measure(text, size), widest?.[index] ?? 0) / 2;
    const halfWidth = Math.max(
      halfHeight,
      inside + (widest ? 10 : inside > 16 ? 12 : 0) + (source.goal ? 4 : 0),
    );
    return {
      source,
      index,
      text,
      size,
      halfWidth,
      halfHeight,
      x: source.x * spread.x,
      y: source.y * spread.y,
    };
  });
}

/**
 * `spread` multiplies the positions; nodes and labels keep their size. `room` is what the frames will write,
 * `only` holds the arrows to draw if not all, and `keepCrowded` draws even the labels that find no free spot.
 * Given a `previous` geometry, only the links that changed are arranged, in haste, and `hasty` is set.
 */
export function arrange(scene, options) {
  const { measure, labelled, keepCrowded, room, only, previous, spread = { x: 1, y: 1 } } = options;
  const nodes = sizedNodes(scene, options, spread);
  const named = new Map(nodes.map((node) => [node.source.name, node]));
  const whole = boxAround(nodes);
  const centre = { x: whole.x + whole.width / 2, y: whole.y + whole.height / 2 };

  const { arrows, forks } = linksOf(scene, named, only);
  const starts = nodes
    .filter((node) => node.source.start)
    .map((to) => ({ kind: "start", key: to.source.name, indices: [], text: to.source.start, from: to, to }));
  const units = [...arrows, ...forks, ...starts];
  const links = units.flatMap(partsOf);
  const labels = labelled ? labelsOf(scene, nodes, links, room) : [];
  if (previous) keepUnchanged(units, labels, previous);

  const isNew = (link) => !link.curve;
  const changed = links.filter(isNew);
  const ends = [
    ...changed.flatMap(({ from, to }) => [from, to]),
    ...labels.flatMap(({ node, box }) => (node && !box ? node : [])),
  ];
  const space = new Space(previous ? boxAround(ends) : whole, nodes);
  const nearby = links.filter((link) => !isNew(link) && space.reaches(link.curve));
  for (const link of nearby) space.route(link.curve);
  const thorough = !previous && scene.arrows.length <= MOST_SEARCHED;
  route(
    { arrows: arrows.filter(isNew), forks: forks.filter(isNew), starts: starts.filter(isNew) },
    { space, centre, thorough, measure },
  );
  placeLabels(labels, { box: space.box, nodes, links: [...nearby, ...changed], centre }, options);

  const shown = labels.filter((label) => keepCrowded || !label.crowded);
  const bends = links.flatMap(({ curve }) => [0, 0.25, 0.5, 0.75].map((t) => pointAt(curve, t)));
  const bounds = boxAround([...nodes, ...bends, ...shown.map((label) => label.box)]);
  const dropped = keepCrowded ? 0 : labels.filter((label) => label.crowded && !label.optional).length;
  const hasty =
    Boolean(previous) &&
    (previous.hasty ||
      changed.length > 0 ||
      previous.units.length !== units.length ||
      !sameNodes(nodes, previous));
  return { nodes, named, units, links, space, bounds, dropped, hasty, labels: shown };
}

const partsOf = (unit) => [unit, ...(unit.branches ?? [])];
const sameSpot = (one, other) => one.x === other?.x && one.y === other.y && one.halfWidth === other.halfWidth;
const sameNodes = (nodes, { named }) => nodes.every((node) => sameSpot(node, named.get(node.source.name)));

/** Whether most nodes stand where they stood, as during a drag. */
export function resembles(scene, { units, named }) {
  const stayed = scene.nodes.filter(({ name, x, y }) => named.get(name)?.x === x && named.get(name).y === y);
  return Boolean(units) && stayed.length > scene.nodes.length / 2;
}

/** Copies the curves and label boxes of what has the same text and ends as before. */
function keepUnchanged(units, labels, previous) {
  const earlier = new Map(previous.units.map((unit) => [unit.key, partsOf(unit)]));
  const same = (link, old) =>
    link.text === old.text &&
    link.twoWay === old.twoWay &&
    sameSpot(link.from, old.from) &&
    sameSpot(link.to, old.to);
  for (const parts of units.map(partsOf)) {
    const old = earlier.get(parts[0].key);
    if (old?.length !== parts.length || !parts.every((link, at) => same(link, old[at]))) continue;
    for (const [at, link] of parts.entries()) Object.assign(link, { curve: old[at].curve, dot: old[at].dot });
  }
  const anchor = ({ link, node, text }) => (link ? link.curve : `${node.x} ${node.y} ${text}`);
  const placed = new Map(previous.labels.map((label) => [anchor(label), label]));
  for (const label of labels) {
    const { box, inline } = placed.get(anchor(label)) ?? {};
    Object.assign(label, { box, inline });
  }
}

/** Probabilities that frames will write, then the links' own texts, then notes on nodes. */
function labelsOf(scene, nodes, links, room) {
  const chosen = new Set(room.chances);
  const [chances, labels] = [[], []];
  for (const link of links) {
    const { text, twoWay, indices } = link;
    const ways = link.kind === "branch" || link.outcome || link.actions > 1 ? [] : indices.slice(0, twoWay ? 2 : 1);
    const named = ways.filter((index) => chosen.has(index));
    // A named action carries its probability in its own label.
    if (named.length && scene.arrows[named[0]].name) {
      labels.push({ link, text, chance: named[0], room: `${text} (>99%)` });
      continue;
    }
    for (const index of named) {
      const hand = twoWay ? (index === ways[0] ? 1 : -1) : 0;
      chances.push({ link, hand, clear: twoWay ? 5 : 1, text: "", chance: index, room: ">99%" });
    }
    if (text) labels.push({ link, text });
  }
  const noted = nodes.filter(({ source }) => source.note);
  const notes = noted.map((node) => ({
    node,
    text: node.source.note,
    optional: node.source.note === "goal",
  }));
  return [...chances, ...labels, ...notes];
}
