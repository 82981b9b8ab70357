// Draws a graph's geometry under one frame.
import { VALUE_SIZE } from "./arrange.js";
import { arrowPaths, pathOf, pointAt, reversed, shifted } from "./curves.js";
import { classes, colourOf, rect, round, shape, textAt } from "./dom.js";
import { shadeOf } from "./frames.js";
import { LABEL_SIZE } from "./labels.js";

const PLAIN = 2;
const WIDEST = 6.5;
const LEAST_COLOURED = 0.03; // a less likely action stays grey
const RING = 12;

export function drawGraph(scene, geometry, frame, selection) {
  const widths = new Map(geometry.links.map((link) => [link, linkWidths(scene, link, frame)]));
  const coloured = (link) => widths.get(link).some(Boolean);
  const marks = (link) => {
    const arrows = link.indices.map((index) => scene.arrows[index]);
    const chosen = (arrow) => selection.rows.has(arrow.row);
    const wrong = (arrow) => arrow.problem;
    const test = link.kind === "stem" ? "every" : "some";
    return {
      arrows,
      rows: arrows.flatMap((arrow) => arrow.row ?? []).join(" ") || undefined,
      class: classes(
        arrows[test](chosen) && "mdp-selected",
        arrows[test](wrong) && "mdp-wrong",
        arrows.length && arrows.every((arrow) => arrow.unused) && "mdp-unused",
      ),
    };
  };
  const { nodes, links, labels } = geometry;
  const ring = (node) => pill(node, RING, { class: "mdp-ring", "data-part": "ring", "data-state": node.source.name });
  return [
    shape("g", {}, nodes.map(ring)),
    shape("g", {}, links.map((link) => drawLink(link, marks(link), coloured(link)))),
    shape("g", { class: "mdp-taken", style: colourOf(frame.colour) }, links.flatMap((link) => drawTaken(link, widths.get(link)))),
    shape("g", { class: "mdp-gaps" }, labels.map(({ inline, box }) => inline && pill(box, 1))),
    shape("g", {}, nodes.map((node) => drawNode(node, frame, selection))),
    shape("g", {}, labels.map((label) => drawLabel(label, frame, label.link && marks(label.link), label.link && coloured(label.link)))),
  ];
}

/** How wide a link is drawn when it is always taken. */
function fullWidth(scene, { kind, outcome, indices }) {
  if (kind === "branch" || outcome) return 3.5;
  if (kind === "stem") return 4.5;
  return scene.arrows[indices[0]].name ? 5.2 : WIDEST;
}

/** The width that the frame gives each direction of a link; 0 leaves it grey. */
function linkWidths(scene, link, frame) {
  const ways = link.twoWay ? link.indices.map((index) => [index]) : [link.indices];
  return ways.map((indices, way) => {
    if (!indices.length) return 0;
    if (frame.trail) {
      const last = frame.trail.arrows.at(-1);
      if (indices.includes(last)) return WIDEST;
      if (indices.some((index) => frame.trail.arrows.includes(index))) return 4;
    }
    if (frame.traffic) {
      const share = Math.hypot(...indices.map(frame.traffic));
      return share && (frame.trail ? 0 : 1 + 7.5 * Math.min(1, share));
    }
    const from = way ? link.to : link.from;
    if (!frame.policy || frame.trail || frame.faded(from.index)) return 0;
    const chance = Math.min(1, indices.slice(0, link.actions).reduce((sum, index) => sum + frame.policy(index), 0));
    return chance < LEAST_COLOURED ? 0 : 1.2 + (fullWidth(scene, link) - 1.2) * chance;
  });
}

function strokes(link, curve, width, headed = true) {
  const { shaft, head } = headed && !link.dot ? arrowPaths(curve, width) : { shaft: pathOf(curve) };
  const dot = link.dot && { cx: round(link.dot.x), cy: round(link.dot.y), r: 3.5 + width / 2 };
  return [
    shape("path", { class: "mdp-shaft", d: shaft, "stroke-width": round(width) }),
    dot
      ? shape("circle", { class: "mdp-head", ...dot })
      : head && shape("path", { class: "mdp-head", d: head }),
  ];
}

function describe({ from, to, name, chance, pays, problem, unused }) {
  const facts = [name, chance, pays].filter(Boolean).join(", ");
  return problem ?? `${from} → ${to}${facts && `: ${facts}`}${unused ? ` (never taken: ${unused})` : ""}`;
}

const plainStrokes = new WeakMap(); // by curve, which stays the same object while its link stands still

function drawLink(link, marks, coloured) {
  const { curve, twoWay } = link;
  if (!plainStrokes.has(curve)) {
    plainStrokes.set(curve, [
      shape("path", { class: "mdp-hit", d: pathOf(curve) }),
      ...strokes(link, curve, PLAIN, !twoWay),
    ]);
  }
  const attributes = {
    class: classes("mdp-link", link.kind === "start" && "mdp-start", coloured && "mdp-covered", marks.class),
    "data-part": link.kind,
    "data-rows": marks.rows,
    "data-state": link.kind === "start" ? link.to.source.name : undefined,
  };
  return shape("g", attributes, [
    shape("title", {}, [...new Set(marks.arrows.map(describe))].join("\n") || link.text),
    ...plainStrokes.get(curve),
  ]);
}

/** The two directions of a line run side by side when both are taken. */
function drawTaken(link, widths) {
  const both = widths.length > 1 && widths.every(Boolean);
  return widths.flatMap((width, way) => {
    if (!width) return [];
    const curve = way ? reversed(link.curve) : link.curve;
    const attributes = { opacity: Math.min(1, 0.2 + width / 4).toFixed(2) };
    return shape("g", attributes, strokes(link, both ? shifted(curve, 2.5 + width / 2) : curve, width));
  });
}

export function pill({ x, y, halfWidth, halfHeight }, grown, attributes) {
  const [width, height] = [2 * (halfWidth + grown), 2 * (halfHeight + grown)].map(round);
  return rect(x - width / 2, y - height / 2, width, height, { rx: height / 2, ...attributes });
}

function drawNode(node, frame, selection) {
  const { source, index, x, y } = node;
  const value = frame.values?.[index];
  const attributes = {
    class: classes(
      "mdp-node",
      frame.faded(index) && "mdp-faded",
      source.more && "mdp-more",
      source.problem && "mdp-wrong",
      frame.marked.has(index) && "mdp-marked",
      frame.agent === index && "mdp-here",
      selection.states.has(source.name) && "mdp-selected",
    ),
    style: colourOf(frame.colour),
    "data-part": "node",
    "data-state": source.name,
  };
  return shape("g", attributes, [
    shape("title", {}, [source.name, source.problem, source.more].filter(Boolean).join("\n")),
    pill(node, 6, { class: "mdp-glow" }),
    pill(node, 0, { class: "mdp-body" }),
    frame.shade && pill(node, -1, shadeOf(frame.shade(index))),
    source.goal && pill(node, -4.5, { class: "mdp-goal-ring" }),
    textAt({ x, y: value ? y - 8.5 : y }, node.text, node.size, { class: "mdp-name" }),
    value && textAt({ x, y: y + 10 }, value, VALUE_SIZE, { class: "mdp-value" }),
  ]);
}

function drawLabel(label, frame, marks, coloured) {
  const { link, box, node } = label;
  const from = link && (link.twoWay && label.chance === link.indices[1] ? link.to : link.from);
  const chance = from && !frame.faded(from.index) && frame.chances?.[label.chance];
  const text = label.text && chance ? `${label.text} (${chance})` : label.text || chance || "";
  const state = node ?? (link.kind === "start" ? link.to : null);
  const attributes = {
    class: classes("mdp-label", coloured && "mdp-strong", !label.text && "mdp-chance", marks?.class),
    style: label.text ? undefined : colourOf(frame.colour),
    "data-part": state ? (node ? "node" : "start") : "label",
    "data-of": state ? undefined : link.kind,
    "data-state": state?.source.name,
    "data-rows": marks?.rows,
    "data-inline": label.inline ? "" : undefined,
  };
  return textAt(box, text, LABEL_SIZE, attributes);
}

/** The way of the trail's last move, as a function from 0 to 1; nothing if that move is not drawn. */
export function lastMoveOnGraph(geometry, { trail }) {
  const index = trail.arrows.at(-1);
  const curves = geometry.links
    .filter((link) => link.indices.includes(index))
    .map((link) => (link.twoWay && link.indices[1] === index ? reversed(link.curve) : link.curve));
  if (!curves.length) return null;
  return (t) => {
    const at = Math.min(curves.length - 1, Math.floor(t * curves.length));
    return pointAt(curves[at], t * curves.length - at);
  };
}
