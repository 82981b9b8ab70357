// Draws a grid under one frame. Cells of one shade share one path, so that 10,000 of them stay quick,
// and type is sized on the screen, so that detail appears as the view comes closer.
import { classes, colourOf, discPath, longest, rect, rectPath, round, shape, shortened, shortener, textAt } from "./dom.js";
import { shadeOf } from "./frames.js";
import { groupBy } from "./groups.js";
import { CELL, drawJump, drawPolicy, drawRoutes, drawTrail } from "./moves.js";

const LONGEST_NAME = 14;
const MOST_HIT_CELLS = 2500;
const SMALLEST_TYPE = 9.5; // on the screen, as are the next three
const SMALLEST_RULED_CELL = 7;
const SMALLEST_TAGGED_CELL = 26;
const SMALLEST_NAMED_CELL = 76;

const centreOf = ([row, column]) => ({ x: (column + 0.5) * CELL, y: (row + 0.5) * CELL });
const square = ([row, column], inset = 0, across = 1) =>
  rectPath(column * CELL + inset, row * CELL + inset, across * CELL - 2 * inset, CELL - 2 * inset);

/** What no frame or view changes. */
export function arrangeGrid(scene, { measure, room }) {
  const { height, width, moves } = scene.grid;
  const ways = moves?.split("|") ?? [];
  const short = shortener(scene.nodes.map(({ name }) => name), LONGEST_NAME);
  let firstMove = 0;
  const nodes = scene.nodes.map((source, index) => {
    const node = {
      source,
      index,
      text: source.named ? short(source.name) : "",
      ways: ways[index] ?? "",
      firstMove,
      halfWidth: CELL / 2,
      halfHeight: CELL / 2,
    };
    firstMove += node.ways.length;
    return Object.assign(node, centreOf(source.cell));
  });
  const byCell = new Map(nodes.map((node) => [node.source.cell[0] * width + node.source.cell[1], node]));
  const nodeAt = ([row, column]) => byCell.get(row * width + column);
  const every = Array.from({ length: height * width <= MOST_HIT_CELLS ? height * width : 0 }, (_, at) => [
    Math.floor(at / width),
    at % width,
  ]);
  const hits = every.map((cell) =>
    shape("path", {
      d: square(cell),
      "data-part": "cell",
      "data-cell": cell.join(),
      "data-state": nodeAt(cell)?.source.name,
    }),
  );
  const lines = (count, write) => Array.from({ length: count + 1 }, (_, at) => write(at * CELL)).join("");
  return {
    nodes,
    nodeAt,
    named: new Map(nodes.map((node) => [node.source.name, node])),
    bounds: { x: 0, y: 0, width: width * CELL, height: height * CELL },
    widestValue: measure(longest(room.values ?? []), 1),
    floor: runs(nodes),
    rules: lines(height, (y) => `M0 ${y}H${width * CELL}`) + lines(width, (x) => `M${x} 0V${height * CELL}`),
    hits: shape("g", { class: "mdp-cells" }, hits),
    special: nodes.filter(({ source }) => source.goal || source.start || source.problem || source.note || source.alike),
  };
}

/** One path for the cells of these nodes, with neighbours in a row joined. */
function runs(nodes) {
  let path = "";
  for (let at = 0, across = 1; at < nodes.length; at += across) {
    const { x, y, source } = nodes[at];
    for (across = 1; nodes[at + across]?.y === y && nodes[at + across].x === x + across * CELL;) across++;
    path += square(source.cell, 0, across);
  }
  return path;
}

/** `sight` has the `zoom`, the part of the scene in view as `box`, `measure`, and the largest `type`. */
export function drawGrid(scene, geometry, frame, selection, sight) {
  const { bounds, special } = geometry;
  const { zoom, box, measure } = sight;
  const [pixel, side] = [1 / zoom, CELL * zoom];
  const seen = geometry.nodes.filter(
    ({ x, y }) =>
      x > box.x - CELL && x < box.x + box.width + CELL && y > box.y - CELL && y < box.y + box.height + CELL,
  );
  const type = Math.min(sight.type, 0.3 * side + 2);
  const valueType = Math.min(type, ((frame.policy ? 0.6 : 0.86) * side) / (geometry.widestValue || 1));
  const numbered = Boolean(frame.values) && valueType >= SMALLEST_TYPE;
  const write = (text, point, size, room, name) => {
    const fitted = Math.min(size, (room * side) / measure(text, 1));
    return fitted >= SMALLEST_TYPE - 1 && textAt(point, text, fitted * pixel, { class: name });
  };
  const outline = (name, cells, inset, width) =>
    shape("path", {
      class: name,
      d: cells.map((cell) => square(cell, inset * pixel)).join(""),
      "stroke-width": round(width * pixel),
    });
  const having = (test) => special.filter(({ source }) => test(source));
  const cellsOf = (nodes) => nodes.map((node) => node.source.cell);
  const picked = [...selection.cells, ...cellsOf([...selection.states].flatMap((name) => geometry.named.get(name) ?? []))];
  const thin = Math.min(1, side / 40 + 0.3);
  const [starts, tagged] = [having(({ start }) => start), side >= SMALLEST_TAGGED_CELL];
  const tint = colourOf(frame.colour);
  const drawSign = ({ cell, width, text }) => [
    shape("path", { class: "mdp-sign", d: square(cell, pixel, width) }),
    write(shortened(text, 40), centreOf([cell[0], cell[1] + (width - 1) / 2]), type * 1.1, width - 0.15, "mdp-sign-text"),
  ];
  const writeJump = (text, point) => write(text, point, type, 2, "mdp-jump-text");

  return [
    shape("rect", { class: "mdp-walls", width: bounds.width, height: bounds.height }),
    shape("path", { class: "mdp-floor", d: geometry.floor }),
    shape("g", { style: tint, "shape-rendering": "crispEdges" }, shades(seen, frame)),
    shape("path", {
      class: "mdp-rules",
      d: side < SMALLEST_RULED_CELL ? "" : geometry.rules,
      "stroke-width": round(Math.min(side / 18, 1.2 + side / 50) * pixel),
    }),
    shape("g", {}, scene.grid.signs.flatMap(drawSign)),
    outline("mdp-goal-cell", cellsOf(having(({ goal, hole }) => goal && !hole)), Math.min(4.5, side / 9), 1.5 * thin),
    shape("path", { class: "mdp-hole", d: having(({ hole }) => hole).map(({ x, y }) => discPath(x, y, 0.32 * CELL)).join("") }),
    outline("mdp-start-cell", tagged ? [] : cellsOf(starts), side < 14 ? -2 : 1, 2),
    shape("g", {}, tagged ? starts.flatMap((node) => startTag(node, side, type, measure)) : []),
    shape("g", { class: "mdp-jumps" }, scene.grid.jumps.flatMap((jump) => drawJump(jump, geometry, pixel, thin, writeJump))),
    shape("g", { class: "mdp-trail", style: tint }, [frame.trail && drawTrail(geometry, frame.trail, Math.max(2 * pixel, CELL / 11))]),
    shape("g", {}, drawRoutes(geometry, frame.routes, Math.max(3.5 * pixel, CELL / 11))),
    shape("g", { class: "mdp-moves", style: tint }, frame.policy ? drawPolicy(seen, frame, side, numbered) : []),
    shape("g", {}, side < 16 ? [] : seen.flatMap((node) => cellTexts(node, frame, numbered, { write, type, valueType }))),
    shape("g", {}, side < SMALLEST_NAMED_CELL ? [] : seen.map((node) => nameTag(node, write))),
    outline("mdp-wrong-cell mdp-wrong", cellsOf(having(({ problem }) => problem)), 1.5, 3),
    shape("g", { style: tint }, [outline("mdp-marked-cell", [...frame.marked].map((at) => scene.nodes[at].cell), 0, 3.5)]),
    outline("mdp-selected-cell mdp-selected", picked, 0, 3.5),
    geometry.hits,
  ];
}

/** Traffic, else values. A goal that has no value of its own takes the colour of its reward. */
function shades(nodes, frame) {
  const level = ({ source, index, ways }) => {
    if (frame.traffic && !(source.goal && source.note)) return Math.ceil(frame.traffic(index) * 20) / 20 + 2;
    if (frame.shade && ways) return frame.shade(index);
    return source.note ? (source.good ? 1 : -1) * (source.goal ? 0.8 : 0.35) : 0;
  };
  return [...groupBy(nodes, level)].map(([share, members]) => {
    const fill = share < 2 ? shadeOf(share) : { ...shadeOf(share - 2), class: "mdp-shade-traffic" };
    return share !== 0 && share !== 2 && shape("path", { ...fill, d: runs(members) });
  });
}

/** A tag in the cell's lower left corner, which no arrow or number reaches. */
function startTag(node, side, type, measure) {
  const pixel = CELL / side;
  const size = Math.max(8.5, Math.min(0.75 * type, 0.17 * side));
  const text = side < 76 ? "S" : "start";
  const font = text === "S" ? size : Math.min(size, 0.145 * side);
  const [width, height] = [(measure(text, font) + 0.5 * font) * pixel, 1.2 * font * pixel];
  const [x, y] = [node.x - CELL / 2 + pixel, node.y + CELL / 2 - pixel - height];
  return [
    rect(x, y, width, height, { class: "mdp-start-tag" }),
    textAt({ x: x + width / 2, y: y + height / 2 }, text, font * pixel, { class: "mdp-start-text" }),
  ];
}

/** A name such as r1c2, in the lower right corner, since tables and backups refer to it. */
function nameTag({ source, x, y }, write) {
  return !source.named && write(source.name, { x: x + 0.29 * CELL, y: y + 0.37 * CELL }, 13, 0.3, "mdp-cell-name");
}

function cellTexts(node, frame, numbered, { write, type, valueType }) {
  const { source, index, ways } = node;
  const value = numbered && (ways || !source.goal) && frame.values[index];
  const pointed = frame.policy && /[^5]/.test(ways);
  const filled = value || pointed || (frame.trail && source.named && !source.goal); // its middle
  const goal = source.goal && !source.hole && (type < 16 ? "G" : "goal");
  const middle = value || (!filled && (source.note || node.text || goal));
  const heading = [node.text, filled && source.note?.replace("+", "") !== value && source.note].filter(Boolean).join(" ");
  const corner = (text, across, down, size = 0.72) =>
    write(text, { x: node.x + across * CELL, y: node.y + down * CELL }, size * type, across ? 0.4 : 0.85, "mdp-cell-note");
  // Between the value and the pointer above it, or else beside the needle.
  const byArrow = (text) => (value ? corner(text, 0, -0.23, 0.6) : corner(text, -0.27, -0.33) || corner(shortened(text, 6), -0.27, -0.33));
  return [
    middle && write(middle, node, value ? valueType : 1.1 * type, value ? 1 : 0.7, classes("mdp-cell-text", !value && "mdp-strong")),
    heading && heading !== middle && (pointed ? byArrow(heading) : corner(heading, 0, -0.28)),
    source.alike && corner(source.alike, 0.29, -0.33),
  ];
}
