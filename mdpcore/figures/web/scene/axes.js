// What maps and plots of state variables share: their frames, their text and their ticks.
import { longest, shortened, textAt } from "./dom.js";
import { bytes, readFrame } from "./frames.js";

const WIDTHS = { 1: Uint8Array, 2: Uint16Array, 4: Uint32Array };
const LONGEST_TICK = 12;
export const MOST_MARKED = 12;

/** A whole number for each of `count` states. See mdpcore/figures/scene/variables.py. */
function unpacked(text, count) {
  const packed = bytes(text);
  return packed && new WIDTHS[packed.length / count](packed.buffer);
}

export function readMapFrame(scene, index) {
  const { actions, sure, heights, ties = [], scale } = scene.frames[index] ?? {};
  const each = (text) => unpacked(text, scene.states.length);
  const frame = { ...readFrame(scene, index), actions: each(actions), sure: each(sure), heights: each(heights), ends: each(scene.ends), ties, scale };
  const tied = new Map();
  for (const [state, action] of ties) tied.set(state, [...(tied.get(state) ?? [frame.actions[state] - 1]), action]);
  /** Whether every action is as good as any other. */
  const isFree = (state) => tied.get(state)?.length === scene.actions.length;
  const taken = (state) => (isFree(state) ? "any" : (tied.get(state)?.map((action) => scene.actions[action]).join(" or ") ?? scene.actions[frame.actions?.[state] - 1]));
  const facts = (state) => [taken(state), frame.values?.[state], frame.ends[state] && "the episode ends"];
  return { ...frame, isFree, taken, describe: (state) => (state >= 0 ? [scene.states[state], ...facts(state)].filter(Boolean).join(" · ") : "") };
}

/** How sure a state's action is, from 1 to 4. */
export const sureness = ({ sure }, state) => (sure ? Math.max(1, Math.ceil(sure[state] / 25)) : 4);

/** What any frame shows, so that nothing moves while frames play. */
export function layersOf({ frames }) {
  const has = (...keys) => frames.some((frame) => keys.some((key) => frame[key]));
  const layers = [has("actions") && "actions", has("shades") && "values", has("traffic", "trail") && "visits"].filter(Boolean);
  return layers.length ? layers : ["states"];
}

export const tickText = (label) => shortened(label.replace(/^-/, "−"), LONGEST_TICK);

export function write(x, y, text, size, { anchor, name = "mdp-tick", ...more } = {}) {
  return textAt({ x, y }, text, size, { class: name, style: anchor && `text-anchor: ${anchor}`, ...more });
}

/** The positions of the labels to write, where each has `pitch` pixels and needs `room`. Round numbers are preferred. */
export function tickPlaces(labels, pitch, room) {
  let step = 1;
  for (let count = 0; step * pitch < room; count++) step = [2, 5, 10][count % 3] * 10 ** Math.floor(count / 3);
  const counting = labels.every((label, at) => Number(label) === Number(labels[0]) + at);
  const offset = counting && labels.length > step ? Math.round(Number(labels[0])) : 0;
  return [...labels.keys()].filter((at) => (at + offset) % step === 0);
}

export const widest = (labels, measure, size) => measure(tickText(longest(labels)), size);
