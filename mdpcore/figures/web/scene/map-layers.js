// What fills a map's cells, and the legend above it.
import { sureness, tickText, write } from "./axes.js";
import { longest, rect, round, shape } from "./dom.js";
import { shadeOf } from "./frames.js";

const HUES = ["policy-0", "policy-1", "policy-2", "policy-3", "learned", "bad", "good", "muted"];
const SMALLEST_TEXT = 9;
const SMALLEST_ARROW = 9;
const ENDING = { class: "mdp-sign" };

const tint = (token, opacity) => ({ style: `fill: var(--mdp-${token})`, "fill-opacity": opacity.toFixed(2) });

/** Numbers get an ordered scale, which has two hues where they have both signs. Other actions get a hue each. */
function actionTint({ sizes }, action, sure = 1) {
  if (!sizes) return tint(HUES[action % HUES.length], 0.4 * sure);
  const [low, high, size] = [sizes[0], sizes.at(-1), sizes[action]];
  if (low < 0 && high > 0) return tint(size < 0 ? "policy-1" : "policy-0", size && sure * (0.1 + (0.55 * Math.abs(size)) / Math.max(-low, high)));
  return tint("policy-0", sure * (0.06 + (0.6 * (size - low)) / (high - low || 1)));
}

const hasArrows = ({ headings }) => 2 * headings.filter((heading) => heading.length).length > headings.length;

function eachCell(map, visit) {
  for (let row = 0; row < map.rows; row++) for (let column = 0; column < map.columns; column++) visit(map.state(row, column), row, column);
}

const middle = (map, row, column) => [map.x + (column + 0.5) * map.wide, map.y + (row + 0.5) * map.tall];

/** One path for all the cells with the same level, which is a number, or undefined to leave a cell blank. */
function fill(map, { ends }, levelOf, paint) {
  const paths = new Map();
  const level = (row, column) => (ends[map.state(row, column)] ? "end" : levelOf(map.state(row, column)));
  let from = 0;
  eachCell(map, (_, row, column) => {
    const own = level(row, column);
    if (column + 1 < map.columns && level(row, column + 1) === own) return;
    const [left, right, top, bottom] = [map.x + from * map.wide, map.x + (column + 1) * map.wide, map.y + row * map.tall, map.y + (row + 1) * map.tall].map(round);
    if (own !== undefined) paths.set(own, `${paths.get(own) ?? ""}M${left} ${top}H${right}V${bottom}H${left}z`);
    from = (column + 1) % map.columns;
  });
  return [...paths].map(([own, d]) => shape("path", { d, "shape-rendering": "crispEdges", ...(own === "end" ? ENDING : paint(own)) }));
}

/** The lines between cells of different actions, unless they would be a tangle. */
function borders(map, { taken }) {
  let d = "";
  eachCell(map, (state, row, column) => {
    const corner = `M${round(map.x + column * map.wide)} ${round(map.y + row * map.tall)}`;
    if (column && taken(map.state(row, column - 1)) !== taken(state)) d += `${corner}v${round(map.tall)}`;
    if (row && taken(map.state(row - 1, column)) !== taken(state)) d += `${corner}h${round(map.wide)}`;
  });
  const tangled = d.split("M").length > Math.max(60, 0.6 * map.rows * map.columns);
  return !tangled && shape("path", { d, class: "mdp-map-border" });
}

/** Each region of one action is named once, in the stretch of a row that lies nearest to its middle. */
function regionNames(map, { taken }) {
  const seen = new Uint8Array(map.rows * map.columns);
  const inside = (row, column, action) => row >= 0 && column >= 0 && row < map.rows && column < map.columns && taken(map.state(row, column)) === action;
  const names = [];
  eachCell(map, (state, firstRow, firstColumn) => {
    const action = taken(state);
    if (!action || seen[firstRow * map.columns + firstColumn]++) return;
    const cells = [[firstRow, firstColumn]];
    for (const [row, column] of cells) {
      for (let near = 0; near < 9; near++) {
        const [down, along] = [row - 1 + Math.floor(near / 3), column - 1 + (near % 3)];
        if (!inside(down, along, action) || seen[down * map.columns + along]) continue;
        seen[down * map.columns + along] = 1;
        cells.push([down, along]);
      }
    }
    const text = action.split(" or ").map(tickText).join(" or ");
    const size = Math.min(1.15 * map.type, Math.max(map.tall, cells.length > 40 ? map.type : 0));
    const [meanRow, meanColumn] = [0, 1].map((axis) => cells.reduce((sum, cell) => sum + cell[axis], 0) / cells.length);
    const span = Math.ceil((0.9 * map.measure(text, size)) / map.wide);
    const fits = ([row, column]) => Array.from({ length: span }, (_, step) => inside(row, column + step, action)).every(Boolean);
    const distance = ([row, column]) => Math.hypot(row - meanRow, column + (span - 1) / 2 - meanColumn);
    const spot = size >= SMALLEST_TEXT && cells.sort((one, other) => distance(one) - distance(other)).find(fits);
    if (spot) names.push(write(...middle(map, spot[0], spot[1] + (span - 1) / 2), text, size, { name: "mdp-name" }));
  });
  return names;
}

function arrows(map, scene, frame) {
  const reach = 0.34 * Math.min(map.wide, map.tall);
  const paths = ["", "", "", ""];
  function add(state, action, [row, column] = map.cell(state) ?? []) {
    if (row === undefined) return;
    const [[x, y], [dy = 0, dx = 0]] = [middle(map, row, column), scene.headings[action]];
    const point = (ahead, aside) => `${round(x + reach * (ahead * dx - aside * dy))} ${round(y + reach * (ahead * dy + aside * dx))}`;
    paths[sureness(frame, state) - 1] += `M${point(0, 0)}L${point(1, 0)}M${point(0.55, 0.4)}L${point(1, 0)}L${point(0.55, -0.4)}`;
  }
  eachCell(map, (state, row, column) => frame.actions[state] && add(state, frame.actions[state] - 1, [row, column]));
  for (const [state, action] of frame.ties) add(state, action);
  return paths.map((d, level) => shape("path", { d, class: "mdp-map-arrows", "stroke-opacity": (level + 1) / 4, "stroke-width": round(Math.max(1.2, reach / 6)) }));
}

export const LAYERS = {
  states: (map, _scene, frame) => fill(map, frame, () => undefined),
  actions(map, scene, frame) {
    const { actions } = frame;
    if (!actions) return LAYERS.states(map, scene, frame);
    if (hasArrows(scene) && Math.min(map.wide, map.tall) >= SMALLEST_ARROW) return [...LAYERS.states(map, scene, frame), ...arrows(map, scene, frame)];
    const level = (state) => (actions[state] && !frame.isFree(state) ? 4 * actions[state] + sureness(frame, state) - 5 : undefined);
    const cells = fill(map, frame, level, (own) => actionTint(scene, Math.floor(own / 4), ((own % 4) + 1) / 4));
    return [...cells, Math.min(map.wide, map.tall) >= 4 && borders(map, frame), ...(map.type ? regionNames(map, frame) : [])];
  },
  values(map, _scene, frame) {
    const shapes = fill(map, frame, (state) => frame.shade?.(state), shadeOf);
    const size = frame.values && Math.min(map.type, 0.7 * map.tall, (0.92 * map.wide) / map.measure(longest(frame.values), 1));
    if (size >= SMALLEST_TEXT) eachCell(map, (state, row, column) => shapes.push(write(...middle(map, row, column), frame.values[state], size, { name: "mdp-cell-text" })));
    return shapes;
  },
  visits: (map, _scene, frame) =>
    fill(map, frame, (state) => Math.ceil(20 * frame.traffic?.(state)) || undefined, (level) => ({ class: "mdp-shade-traffic", "fill-opacity": (level / 25).toFixed(2) })),
};

/** The layer's name, and after it what its colours mean, as far as there is `room`. A ramp keeps to the map's `width`. */
export function legend(layer, scene, frame, { x, y, width, room, type, measure }) {
  const title = { actions: "Action", values: scene.valueName, visits: frame.traffic ? "Visits" : "Path", states: "States" }[layer];
  const shapes = [write(x, y, title, type, { anchor: "start", name: "mdp-name" })];
  let left = x + measure(title, type) + 0.7 * type;
  const word = (text) => {
    shapes.push(write(left, y, text, type, { anchor: "start" }));
    left += measure(text, type) + 0.3 * type;
  };
  const swatches = (paints, across) => {
    shapes.push(rect(left, y - 0.4 * type, across, 0.8 * type, { class: "mdp-floor" }));
    for (const [at, paint] of paints.entries()) shapes.push(rect(left + (at * across) / paints.length, y - 0.4 * type, across / paints.length, 0.8 * type, { "shape-rendering": "crispEdges", ...paint }));
    left += across + 0.3 * type;
  };
  const ramp = (first, last, paintAt, count) => {
    const across = Math.min(7 * type, x + width - left - measure(first + last, type) - 0.6 * type);
    if (across < type) return;
    word(first);
    swatches(Array.from({ length: count }, (_, step) => paintAt(step / (count - 1 || 1))), across);
    word(last);
  };
  const { actions } = scene;
  if (layer === "values" && frame.scale) {
    const [[first, from], [last, to]] = frame.scale;
    ramp(first, last, (share) => shadeOf(from + share * (to - from)), 12);
  } else if (layer === "actions" && scene.sizes) {
    ramp(tickText(actions[0]), tickText(actions.at(-1)), (share) => actionTint(scene, Math.round(share * (actions.length - 1))), Math.min(21, actions.length));
  } else if (layer === "actions" && !hasArrows(scene)) {
    const keys = actions.slice(0, HUES.length).map(tickText);
    const needed = keys.reduce((sum, key) => sum + measure(key, type) + 1.4 * type, 0);
    if (left + needed > x + room && needed <= room) [shapes.length, left] = [0, x]; // the keys say more than the title
    for (const [action, key] of keys.entries()) {
      if (left + type + measure(key, type) > x + room) break;
      swatches([actionTint(scene, action)], 0.8 * type);
      word(key);
    }
  }
  return shapes;
}
