// Two state variables as maps: one for each of actions, values and visits, and for each value of a small third.
import { layersOf, MOST_MARKED, tickPlaces, tickText, widest, write } from "./axes.js";
import { colourOf, discPath, rect, rectPath, round, shape } from "./dom.js";
import { LAYERS, legend } from "./map-layers.js";

const LARGEST_CELL = 56;
const LEAST_SIDE = 120;
const MOST_OBLONG = 1.5;

/** Returns the `shapes`, and `stateAt(x, y)`. */
export function drawMaps(scene, frame, panel, { type, measure }) {
  const { variables } = scene;
  const { up, across, downward, each, at } = scene.section;
  const [rows, columns] = [variables[up].labels, variables[across].labels];
  const strides = variables.map((_, number) => variables.slice(number + 1).reduce((product, { labels }) => product * labels.length, 1));
  const fixed = [...variables.keys()].filter((number) => ![up, across, each].includes(number));
  const origin = fixed.reduce((sum, number) => sum + at[number] * strides[number], 0);
  const cuts = each === null ? [0] : [...variables[each].labels.keys()];
  const layers = layersOf(scene);
  const told = (number, value) => `${variables[number].name} = ${tickText(variables[number].labels[value])}`;

  const margins = { left: type && widest(rows, measure, type) + 1.8 * type, top: type * (each === null ? 0 : 1.3), bottom: 2.5 * type, right: type || 6 };
  const heading = 1.7 * type;
  const note = fixed.length ? 1.4 * type : 0;
  const plan = arrangements(layers.length, cuts.length)
    .map((option) => {
      const width = panel.width / option.columns - margins.left - margins.right;
      const height = (panel.height - note - option.headings * heading) / option.rows - margins.top - margins.bottom;
      return { ...option, ...cellSize(width, height, columns.length, rows.length) };
    })
    .reduce((best, option) => (option.wide * option.tall > 1.05 * best.wide * best.tall ? option : best));
  const [width, height] = [plan.wide * columns.length, plan.tall * rows.length];
  const slot = { width: margins.left + width + margins.right, height: margins.top + height + margins.bottom };
  const corner = {
    x: panel.x + (panel.width - plan.columns * slot.width) / 2,
    y: panel.y + Math.max(0, panel.height - note - plan.rows * slot.height - plan.headings * heading) / 2,
  };

  const rowOf = (value) => (downward ? value : rows.length - 1 - value);
  const maps = layers.flatMap((layer, layerAt) =>
    cuts.map((cut) => {
      const [row, column, headings] = plan.place(layerAt, cut);
      const [x, y] = [corner.x + column * slot.width + margins.left, corner.y + row * slot.height + headings * heading + margins.top];
      const first = origin + cut * (strides[each] ?? 0);
      const state = (down, along) => first + rowOf(down) * strides[up] + along * strides[across];
      /** A state's row and column, if it lies on this map. */
      const cell = (wanted) => {
        const [down, along] = [up, across].map((number) => Math.floor(wanted / strides[number]) % variables[number].labels.length);
        return wanted >= 0 && state(rowOf(down), along) === wanted ? [rowOf(down), along] : undefined;
      };
      return { layer, cut, x, y, wide: plan.wide, tall: plan.tall, rows: rows.length, columns: columns.length, state, cell, type, measure };
    }),
  );

  function axes({ layer, cut, x, y }) {
    const side = x - margins.left + 0.6 * type;
    const span = plan.spans * slot.width;
    const isLast = plan.spans === plan.columns || layer === layers.at(-1);
    const room = isLast ? panel.x + panel.width - x : span - type;
    return [
      ...(cut ? [] : legend(layer, scene, frame, { x, y: y - margins.top - 0.8 * type, width: span - margins.left - margins.right, room, type, measure })),
      each !== null && write(x + width / 2, y - 0.7 * type, told(each, cut), type),
      ...tickPlaces(columns, plan.wide, widest(columns, measure, type) + 0.35 * type).map((value) => write(x + (value + 0.5) * plan.wide, y + height + 0.75 * type, tickText(columns[value]), type)),
      ...tickPlaces(rows, plan.tall, 0.95 * type).map((value) => write(x - 0.35 * type, y + (rowOf(value) + 0.5) * plan.tall, tickText(rows[value]), type, { anchor: "end" })),
      write(x + width / 2, y + height + 1.8 * type, variables[across].name, type),
      write(side, y + height / 2, variables[up].name, type, { transform: `rotate(-90 ${round(side)} ${round(y + height / 2)})` }),
    ];
  }

  const shapes = maps.map((map) =>
    shape("g", { "data-layer": map.layer, style: colourOf(frame.colour) }, [
      rect(map.x, map.y, width, height, { class: "mdp-floor" }),
      ...LAYERS[map.layer](map, scene, frame),
      ...marks(map, scene, frame),
      ...(type ? axes(map) : []),
    ]),
  );
  if (note) shapes.push(write(panel.x + panel.width / 2, panel.y + panel.height - note / 2, `Where ${fixed.map((number) => told(number, at[number])).join(", ")}`, type));
  function stateAt(x, y) {
    const map = maps.find((one) => x >= one.x && y >= one.y && x < one.x + width && y < one.y + height);
    return map?.state(Math.floor((y - map.y) / plan.tall), Math.floor((x - map.x) / plan.wide));
  }
  return { shapes, stateAt };
}

/** `place` gives a map's row, its column, and how many headings stand above it. A heading `spans` columns. */
function arrangements(layers, cuts) {
  return [
    { rows: cuts, columns: layers, headings: 1, spans: 1, place: (layer, cut) => [cut, layer, 1] },
    { rows: layers, columns: cuts, headings: layers, spans: cuts, place: (layer, cut) => [layer, cut, layer + 1] },
    { rows: 1, columns: layers * cuts, headings: 1, spans: cuts, place: (layer, cut) => [0, layer * cuts + cut, 1] },
  ];
}

/** Nearly square, unless that would leave the whole map a sliver. */
function cellSize(width, height, columns, rows) {
  const [wide, tall] = [Math.max(4, width) / columns, Math.max(4, height) / rows];
  const most = (other, count) => Math.min(LARGEST_CELL, Math.max(MOST_OBLONG * other, LEAST_SIDE / count));
  return { wide: Math.min(wide, most(tall, columns)), tall: Math.min(tall, most(wide, rows)) };
}

/** The start, the goals, the states in focus, and a path. */
function marks(map, scene, frame) {
  const { wide, tall } = map;
  const size = Math.min(wide, tall);
  const centre = ([row, column]) => [round(map.x + (column + 0.5) * wide), round(map.y + (row + 0.5) * tall)];
  const centres = (states) => states.map(map.cell).filter(Boolean).map(centre);
  const goals = size < 5 ? [] : centres([...frame.ends.keys()].filter((state) => frame.ends[state] > 1));
  const rings = [0.32, 0.2].flatMap((share) => goals.map(([x, y]) => discPath(x, y, share * size)));
  const frames = (states) => centres(states).map(([x, y]) => rectPath(x - wide / 2, y - tall / 2, wide, tall)).join("");
  const steps = (frame.trail?.nodes ?? []).map(map.cell);
  const [agent] = centres([frame.agent ?? -1]);
  return [
    shape("path", { d: rings.join(""), class: "mdp-map-mark" }),
    shape("path", { d: frames([scene.start ?? -1]), class: "mdp-map-mark", "stroke-dasharray": "3 2" }),
    frame.marked.size <= MOST_MARKED && shape("path", { d: frames([...frame.marked]), class: "mdp-map-mark mdp-map-marked" }),
    shape("path", { d: steps.map((cell, at) => (cell ? `${steps[at - 1] ? "L" : "M"}${centre(cell).join(" ")}h0` : "")).join(""), class: "mdp-plot-line" }),
    agent && shape("circle", { cx: agent[0], cy: agent[1], r: round(Math.max(4, 0.25 * size)), class: "mdp-plot-dots" }),
  ];
}
