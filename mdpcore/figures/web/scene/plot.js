// One state variable along the bottom, under a strip for each of values, actions and visits.
import { layersOf, MOST_MARKED, sureness, tickPlaces, tickText, widest, write } from "./axes.js";
import { colourOf, discPath, rect, round, shape } from "./dom.js";

const HEIGHTS = 60_000;

/** Returns the `shapes`, and `stateAt(x, y)`. */
export function drawPlot(scene, frame, panel, { type, measure }) {
  const [{ name, labels }] = scene.variables;
  const layers = layersOf(scene).sort((one, other) => (other === "values") - (one === "values"));
  const sides = { values: scene.ticks, actions: scene.actions };
  const left = panel.x + (type && Math.max(...layers.map((layer) => widest(sides[layer] ?? [], measure, type))) + type / 2);
  const width = panel.x + panel.width - left - type / 2;
  const pitch = width / labels.length;
  const x = (state) => round(left + (state + 0.5) * pitch);
  const radius = round(Math.max(1.6, Math.min(type / 3 || 4, pitch * 0.42)));
  const dot = (state, y) => discPath(x(state), y, radius);
  const states = [...labels.keys()];
  const rule = (y) => shape("path", { d: `M${round(left)} ${round(y)}h${round(width)}`, class: "mdp-gridline" });
  const side = (y, text) => type && write(left - type / 2, y, text, type, { anchor: "end" });

  const strips = {
    values(top, height) {
      const y = (share) => top + height * (1 - share);
      const has = (state) => frame.heights?.[state] <= HEIGHTS;
      const known = states.filter(has);
      const at = (state) => y(frame.heights[state] / HEIGHTS);
      const every = Math.ceil((1.2 * type * scene.ticks.length) / height) || 1;
      return [
        ...scene.ticks.flatMap((text, tick) => (tick % every ? [] : [rule(y(tick / (scene.ticks.length - 1))), side(y(tick / (scene.ticks.length - 1)), text)])),
        shape("path", { d: known.map((state) => `${has(state - 1) ? "L" : "M"}${x(state)} ${round(at(state))}h0`).join(""), class: "mdp-plot-line" }),
        pitch > 12 && shape("path", { d: known.map((state) => dot(state, at(state))).join(""), class: "mdp-plot-dots" }),
      ];
    },
    actions(top, height) {
      const step = height / scene.actions.length;
      const y = (action) => top + height - (action + 0.5) * step;
      const taken = states.filter((state) => frame.actions?.[state]);
      const dots = (level) => taken.filter((state) => sureness(frame, state) === level).map((state) => dot(state, y(frame.actions[state] - 1)));
      return [
        ...tickPlaces(scene.actions, step, 1.5 * type || height / 4).flatMap((action) => [rule(y(action)), side(y(action), tickText(scene.actions[action]))]),
        shape("path", { d: frame.ties.map(([state, action]) => dot(state, y(action))).join(""), class: "mdp-plot-dots" }),
        ...[1, 2, 3, 4].map((level) => shape("path", { d: dots(level).join(""), class: "mdp-plot-dots", "fill-opacity": level / 4 })),
      ];
    },
    /** The share of visits, or a path from the top down. */
    visits(top, height) {
      const bar = (state) => `M${round(x(state) - 0.4 * pitch)} ${round(top + height)}v${round(-height * frame.traffic(state) ** 2)}h${(0.8 * pitch).toFixed(2)}V${round(top + height)}z`;
      const path = frame.trail?.nodes.filter((state) => state >= 0) ?? (frame.agent === undefined ? [] : [frame.agent]);
      const y = (move) => round(top + (height * move) / Math.max(12, path.length - 1));
      return [
        rule(top + height),
        frame.traffic && shape("path", { d: states.filter(frame.traffic).map(bar).join(""), class: "mdp-plot-dots" }),
        path.length && shape("path", { d: path.map((state, move) => `${move ? "L" : "M"}${x(state)} ${y(move)}`).join(""), class: "mdp-plot-line" }),
        path.length && shape("circle", { cx: x(path.at(-1)), cy: y(path.length - 1), r: 6, class: "mdp-plot-dots" }),
      ];
    },
    states: (top, height) => [rule(top + height), shape("path", { d: states.map((state) => dot(state, top + height / 2)).join(""), class: "mdp-plot-dots" })],
  };

  const titles = { values: scene.valueName, actions: "Action", visits: frame.traffic ? "Visits" : "Moves, from the top down", states: "States" };
  const weights = layers.map((layer) => (layer === "actions" && scene.actions.length <= 4 ? 0.5 : 1));
  const [heading, bottom] = [2 * type || 6, panel.y + panel.height - 2.6 * type];
  const unit = Math.max(10, bottom - panel.y - layers.length * heading) / weights.reduce((sum, weight) => sum + weight);
  const shapes = [];
  const band = (state, kind) => rect(x(state) - Math.max(1, pitch / 2), panel.y + heading, Math.max(2, pitch), Math.max(0, bottom - panel.y - heading), { class: kind });
  shapes.push(...states.filter((state) => frame.ends[state] && pitch > 1).map((state) => band(state, "mdp-floor")));
  shapes.push(...(frame.marked.size <= MOST_MARKED ? [...frame.marked] : []).map((state) => band(state, "mdp-plot-marked")));
  let top = panel.y;
  for (const [at, layer] of layers.entries()) {
    shapes.push(type && write(left, top + 1.1 * type, titles[layer], type, { anchor: "start", name: "mdp-name" }));
    shapes.push(shape("g", { style: colourOf(frame.colour === "text" ? "policy-0" : frame.colour), "data-layer": layer }, strips[layer](top + heading, unit * weights[at])));
    top += heading + unit * weights[at];
  }
  if (type) {
    const places = tickPlaces(labels, pitch, widest(labels, measure, type) + type);
    shapes.push(...places.map((state) => write(x(state), bottom + 0.9 * type, tickText(labels[state]), type)));
    shapes.push(write(left + width / 2, bottom + 2.1 * type, name, type));
  }
  const stateAt = (across) => states[Math.floor((across - left) / pitch)];
  return { shapes: shapes.filter(Boolean), stateAt };
}
