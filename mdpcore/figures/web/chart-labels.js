// A chart's words, placed here because only the browser knows its size and theirs. See `Label` in plots.py.
// `view` has the plot's `width` and `height`, `point(x, y)` from axis units, `measure`, and the `margin` on its right.

import { along, hits, room, square, touchesAny } from "./chart-room.js";
import { rect, shape } from "./scene/dom.js";

const LINE = 1.15; // a line's height, in ems
const SMALLER = 0.8; // the size that is tried where the full one finds no room
const ANCHORS = 30; // along a curve
const FAR_APART = 40;
const STRIP_MIDDLE = 52; // under the axis

export const paint = (token) => `fill: var(--mdp-${token})`;

/** What Plotly draws, as boxes: a list for each of the `traces`, and one for the `rules` among its shapes. */
function inked({ data, layout }, view) {
  const traces = data.map(({ type, mode = "markers", x, y, line, marker }) => {
    if (type !== "scatter") return [];
    const points = x.map((_, at) => view.point(x[at], y[at]));
    const marks = points.map((point, at) => square(point, ((marker?.size?.[at] ?? marker?.size ?? 0) + (marker?.line?.width ?? 0)) / view.scale));
    const lines = mode.includes("lines") && line.width ? along(points, line.width / view.scale, view.height) : [];
    return [...lines, ...marks.filter(({ x, y, width }) => width && Number.isFinite(x + y))];
  });
  const drops = (layout.shapes ?? []).filter(({ type }) => type === "line");
  return { traces, rules: drops.flatMap(({ x0, y0, x1, y1 }) => along([view.point(x0, y0), view.point(x1, y1)], 2, view.height)) };
}

/** Points of a curve, the cheaper the further they are from `others` and the nearer to the middle. */
function curveAnchors(curve, others, { width, height }) {
  const own = curve.filter(({ y }) => y >= 0 && y <= height);
  const every = Math.ceil(own.length / ANCHORS);
  return own
    .filter((_, at) => at % every === 0)
    .map(({ x, y, width: thickness }) => {
      const apart = Math.sqrt(others.reduce((least, other) => Math.min(least, (other.x - x) ** 2 + (other.y - y) ** 2), FAR_APART ** 2));
      return { x, y, radius: thickness / 2, price: Math.abs(x - 0.45 * width) / 25 - apart - (apart > 4) * FAR_APART };
    });
}

/** The marks of `label` by one of `anchors`, or none where `space` has no room. */
export function write({ lines: whole, colour, size, bold }, anchors, space, { measure }, preferences) {
  const attempts = [[whole, size], [whole, size * SMALLER], ...(whole.length > 1 ? [[whole.slice(0, 1), size * SMALLER]] : [])];
  for (const [lines, font] of attempts) {
    const width = Math.max(...lines.map((line) => measure(line, font))) + 4;
    const { box, leader, ruled } = space.place({ width, height: lines.length * font * LINE }, anchors, preferences) ?? {};
    if (!box) continue;
    const baseline = (at) => box.y - box.height / 2 + (at * LINE + 0.9) * font;
    const text = (line, at) => shape("text", { x: box.x, y: baseline(at), "font-size": font, "font-weight": bold && !at ? 600 : 400 }, line);
    const lead = leader && shape("line", { x1: leader[0].x, y1: leader[0].y, x2: leader[1].x, y2: leader[1].y });
    // A rule breaks off behind the words.
    const backing = ruled && rect(box.x - width / 2, box.y - box.height / 2, width, box.height, { style: paint("page") });
    return [shape("g", { class: "mdp-chart-label", style: `color: var(--mdp-${colour})` }, [backing, lead, ...lines.map(text)])];
  }
  return [];
}

/** The `anchors` of a label, and its `preferences` among the places by them. */
function wishes({ point, trace, led }, ink, view) {
  if (point) return { anchors: [{ ...view.point(...point), radius: 8, price: 0 }], preferences: led ? { least: 20 } : { lean: [1, 0], reach: 32 } };
  const [others, onOwn] = [ink.filter((_, at) => at !== trace).flat(), touchesAny(ink[trace])];
  const lines = others.filter(({ width }) => width < 8); // no halo, which hides nothing
  return { anchors: curveAnchors(ink[trace], lines, view), preferences: { isRival: touchesAny(others.filter((box) => !onOwn(box))) } };
}

/** All that the placing of a figure's labels needs, and that holds wherever the cursor is. */
export function survey({ labels, ...figure }, view) {
  const { traces: ink, rules } = inked(figure, view);
  const [onCurve, isRuled] = [ink.flat(), rules].map(touchesAny);
  return { onCurve, isRuled, labels: labels.map((label) => ({ ...label, ...wishes(label, ink, view) })) };
}

/** The `marks` of the labels, clear of the cursor as it stands, and `values(cursor)` to write any cursor's among them. */
export function placeLabels({ labels, onCurve, isRuled }, cursor, view) {
  const bounds = { left: 2, top: 0, right: view.width + view.margin, bottom: view.height - 1 };
  const beside = ({ boxes }, written) => room(bounds, { isInked: (box) => hits(boxes, box) || onCurve(box), isRuled }, written);
  const space = beside(cursor);
  const place = (label) => write(label, label.anchors, space, view, label.preferences);
  // The chief crossing chooses first. Curves' names come last, having the most places to choose from.
  const chief = labels.filter(({ led }) => led).slice(0, 1);
  const marks = chief.flatMap(place);
  const from = space.taken.length;
  cursor.values(space);
  const count = space.taken.length - from;
  const others = labels.filter((label) => !chief.includes(label));
  marks.push(...others.sort((one, other) => !one.point - !other.point).flatMap(place));
  const written = space.taken.toSpliced(from, count);
  return { marks, values: (moved) => moved.values(beside(moved, written)) };
}

/** In each stretch of the strip under the axis, the first of its names that fits. */
export function stripMarks(strip, { width, height, measure }, withHints) {
  return strip.flatMap(({ start, end, names }) => {
    const fits = ({ text, hint }) => (withHints || !hint) && measure(text, 18) + 10 < (end - start) * width;
    const { text, colour, bold, hint } = names.find(fits) ?? {};
    const place = { x: ((start + end) / 2) * width, y: height + STRIP_MIDDLE + 6, "font-weight": bold ? 600 : 400 };
    return text ? shape("text", { class: hint ? "mdp-strip-name mdp-chart-hint" : "mdp-strip-name", ...place, style: paint(colour) }, text) : [];
  });
}

/** Fit the words under a layout's x axis into `length` pixels. A tick gives way to a longer neighbour, and the second
 * to a title that has no room before it. */
export function fitAxisWords({ xaxis, annotations }, length, measure) {
  const { type, range: [low, high], tickvals, ticktext } = xaxis;
  const places = tickvals.map((value) => (length * ((type === "log" ? Math.log10(value) : value) - low)) / (high - low));
  const widths = ticktext.map((text) => measure(text, 16));
  const title = annotations?.find(({ name }) => name === "x title");
  if (title && measure(title.text, 15) + Math.max(widths[0], widths[1]) > places[1] - places[0]) {
    [title.x, widths[1], ticktext[1]] = [tickvals[1], measure(title.text, 16), ""];
  }
  const yields = (at, other) => widths[other] > widths[at] && Math.abs(places[at] - places[other]) < (widths[at] + widths[other]) / 2 + 4;
  xaxis.ticktext = ticktext.map((text, at) => (yields(at, at - 1) || yields(at, at + 1) ? "" : text));
}
