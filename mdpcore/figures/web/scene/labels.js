// Places level labels beside their curves and nodes, where they cover nothing.
import { along, clamp, heading, leftOf, lengthOf, mix, moved, pointAt, reversed, rim, tangentAt, towards } from "./curves.js";
import { byPrice, cheapest, Ink } from "./space.js";

export const LABEL_SIZE = 16.5;
const HALF_HEIGHT = 8.5;
const OVERLAP = 1000;
const DOUBTFUL = 12; // a label that costs more stands close to another link
const AROUND = Array.from({ length: 16 }, (_, at) => heading((Math.PI * at) / 8));
const PLACES = [0.5, 0.42, 0.58, 0.34, 0.66, 0.26, 0.74, 0.17, 0.83];
const GAPS = [5.5, 8, 12];

/** The box of that width which stands `gap` from a point, in the direction `way`, with its near side at the point. */
export function beside(point, way, gap, halfWidth) {
  const x = halfWidth * clamp(1.6 * way.x, -1, 1);
  const y = HALF_HEIGHT * clamp(1.6 * way.y, -1, 1);
  const reach =
    gap + Math.abs(way.x) * (halfWidth - Math.abs(x)) + Math.abs(way.y) * (HALF_HEIGHT - Math.abs(y));
  return {
    x: point.x + x + way.x * reach,
    y: point.y + y + way.y * reach,
    halfWidth,
    halfHeight: HALF_HEIGHT,
  };
}

/**
 * Spots along a curve. Best is the side called `hand` (1 is its left), else the outside of a bend.
 * Where other curves crowd it, a label is set into a gap in its own curve.
 */
function curveSpots({ link, hand, clear = 0 }, halfWidth, centre) {
  const { curve } = link;
  const [middle, length] = [pointAt(curve, 0.5), lengthOf(curve)];
  const chord = mix(curve[0], curve[3], 0.5);
  const bulge = along(leftOf(tangentAt(curve, 0.5)), { x: middle.x - chord.x, y: middle.y - chord.y });
  const outward = towards(centre, middle);
  const spots = [];
  for (const t of PLACES) {
    const [point, left] = [pointAt(curve, t), leftOf(tangentAt(curve, t))];
    const offCentre = 14 * Math.abs(t - 0.5);
    for (const side of [1, -1]) {
      const way = { x: left.x * side, y: left.y * side };
      const usual = Math.abs(way.y) > 0.85 ? way.y : -along(way, outward);
      const wrongSide = hand ? -9 * hand * side : Math.abs(bulge) > 6 ? -3 * Math.sign(bulge) * side : usual;
      for (const gap of GAPS) {
        spots.push({
          box: beside(point, way, gap + clear, halfWidth),
          gap,
          price: offCentre + gap / 2 + wrongSide,
        });
      }
    }
    const hidden = Math.min(halfWidth / Math.abs(left.y), HALF_HEIGHT / Math.abs(left.x));
    if (!clear && Math.min(t, 1 - t) * length > hidden + 20) {
      const box = { x: point.x, y: point.y, halfWidth: halfWidth + 1, halfHeight: HALF_HEIGHT };
      spots.push({ box, gap: -2, inline: true, price: offCentre + 15 });
    }
  }
  // A stem's name may also stand by its dot.
  for (const way of link.dot ? AROUND : [])
    spots.push({ box: beside(link.dot, way, 10, halfWidth), price: 13 });
  return spots;
}

function nodeSpots({ node }, halfWidth) {
  return AROUND.map((way) => ({
    box: beside(rim(node, way), way, 7, halfWidth),
    price: -2 * way.y + 3 * Math.abs(way.x * way.y),
  }));
}

/** Above a level start arrow, flush with its tip; else around its tail. */
function startSpots({ link: { curve } }, halfWidth) {
  const [tail, , , tip] = curve;
  const way = towards(tip, tail);
  const ways = [way, leftOf(way), leftOf(leftOf(leftOf(way)))];
  const flush = moved(tip, way, Math.max(halfWidth + 5, 26));
  return ways.flatMap((each, at) => [
    { box: beside(tail, each, 7, halfWidth), price: 3 + at / 10 + 2 * Math.abs(each.x * way.x) },
    ...(at ? [{ box: beside(flush, each, 9, halfWidth), price: each.y + 4 * Math.abs(way.y) }] : []),
  ]);
}

/**
 * Gives each label that has none its `box`, and sets `crowded` where no spot is clear of the nodes and links.
 * A label has a `node` or a `link`; `room` is the text that its box must hold.
 */
export function placeLabels(labels, { box: region, nodes, links, centre }, { measure, keepCrowded }) {
  const ink = new Ink(region, nodes);
  const owners = new Map(links.map((link, at) => [link, at + 1]));
  for (const [{ curve, twoWay, dot }, owner] of labels.length ? owners : []) {
    ink.addCurve(curve, owner);
    for (const way of twoWay ? [curve, reversed(curve)] : [curve]) {
      const { x, y } = dot ?? pointAt(way, Math.max(0, 1 - 11 / lengthOf(way)));
      ink.addBox({ x, y, halfWidth: 6.5, halfHeight: 6.5 });
    }
  }
  const claim = (box) =>
    ink.addBox({ x: box.x, y: box.y, halfWidth: box.halfWidth + 5, halfHeight: HALF_HEIGHT + 1.5 });
  for (const { box } of labels) if (box) claim(box);
  // Short links have the fewest spots, so they choose first.
  const turn = ({ link, text }) => (link ? (text ? lengthOf(link.curve) : 0) : Number.MAX_VALUE);
  for (const label of labels.filter(({ box }) => !box).sort((one, other) => turn(one) - turn(other))) {
    const halfWidth = measure(label.room ?? label.text, LABEL_SIZE) / 2 + 1;
    const spots = label.node ? nodeSpots : label.link.kind === "start" ? startSpots : curveSpots;
    const owner = owners.get(label.link);
    const { box, inline, cost } = cheapest(byPrice(spots(label, halfWidth, centre)), (spot) => {
      const { own, other, solid } = ink.under(spot.box, 0, owner);
      const covered = other + solid + (spot.inline ? 0 : own);
      if (covered) return OVERLAP + covered;
      // Another link as near as its own would claim the label.
      const near = ink.under(spot.box, (spot.gap ?? 4) + 4, owner);
      return Math.min(30, near.other) + near.solid / 16;
    });
    const crowded = cost >= OVERLAP / 2;
    if (keepCrowded || !crowded) claim(box);
    Object.assign(label, { box, inline, crowded, doubtful: cost > DOUBTFUL });
  }
}
