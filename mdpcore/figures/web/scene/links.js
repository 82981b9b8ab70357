// From the scene's arrows (one per row) to the links that are drawn, before they have a route.
// A link is an `arrow` (one outcome, or two plain opposite ones), a `stem`, a `branch` or a `start`.
// It may stand for several `actions`, and its `indices` then begin with one arrow of each.
import { shortener } from "./dom.js";
import { groupBy } from "./groups.js";

const LONGEST_PART = 22;
const MOST_PARALLEL = 3; // actions of one state that differ only in name; more are drawn as one

const isPlain = (arrow) => !arrow.name && !arrow.chance && !arrow.problem && arrow.from !== arrow.to;

/** The actions to draw. Each has a `key`, and `outcomes`: the positions of the arrows that are drawn as one. */
export function bundledActions({ arrows }) {
  const actions = groupBy(arrows.keys(), (at) => `${arrows[at].from}\n${arrows[at].choice ?? `\n${at}`}`);
  const effect = ([key, indices]) => {
    const own = indices.map((at) => arrows[at]);
    if (own.some(({ name, problem }) => !name || problem)) return key;
    return JSON.stringify(own.map(({ from, to, chance, pays }) => [from, to, chance, pays]));
  };
  const bundles = [...groupBy(actions, effect).values()].flatMap((same) => (same.length > MOST_PARALLEL ? [same] : same.map((one) => [one])));
  return bundles
    .map((same) => ({ key: same[0][0], outcomes: same[0][1].map((_, at) => same.map(([, indices]) => indices[at])) }))
    .sort((one, other) => one.outcomes[0][0] - other.outcomes[0][0]);
}

/** Returns the single `arrows`, and the `forks`: stems, each with its `branches`. */
export function linksOf(scene, nodes, only) {
  const short = shortener(scene.arrows.map(({ name }) => name), LONGEST_PART);
  const joined = (parts, gap) => parts.filter(Boolean).join(gap);
  const label = (name, { chance = "", pays = "" }) => joined([joined([name, short(chance)], " "), short(pays)], ": ");

  const [arrows, forks, unpaired] = [[], [], new Map()];
  for (const { key, outcomes } of bundledActions(scene)) {
    if (only && !outcomes[0].some((index) => only.has(index))) continue;
    const [first, actions] = [scene.arrows[outcomes[0][0]], outcomes[0].length];
    const name = short(first.name ?? "") + (actions > 1 ? ` and ${actions - 1} more` : "");
    const link = (kind, own, indices, text) => {
      const { from, to } = scene.arrows[indices[0]];
      return { kind, key: own, indices, actions, text, from: nodes.get(from), to: nodes.get(to) };
    };
    // Each outcome of a chain's nameless action is an arrow of its own, as textbooks draw it.
    if (outcomes.length > 1 && (name || hasChoice(scene, first))) {
      const branches = outcomes.map((indices, at) => link("branch", `${key}\n${at}`, indices, label("", scene.arrows[indices[0]])));
      forks.push({ ...link("stem", key, outcomes.flat(), name), branches });
      continue;
    }
    for (const [at, indices] of outcomes.entries()) {
      const each = scene.arrows[indices[0]];
      const single = { ...link("arrow", `${key}\n${at}`, indices, label(name, each)), outcome: outcomes.length > 1 };
      const opposite = isPlain(each) && unpaired.get(`${each.to}\n${each.from}`);
      const other = opposite && scene.arrows[opposite.indices[0]];
      if (other && (other.unused || each.unused || (other.pays ?? "") === (each.pays ?? ""))) {
        Object.assign(opposite, { indices: [...opposite.indices, ...indices], twoWay: true });
        opposite.text ||= single.text;
        unpaired.delete(`${each.to}\n${each.from}`);
      } else {
        arrows.push(single);
        if (isPlain(each)) unpaired.set(`${each.from}\n${each.to}`, single);
      }
    }
  }
  return { arrows, forks };
}

function hasChoice(scene, { from, choice }) {
  return scene.arrows.some((arrow) => arrow.from === from && arrow.choice !== choice);
}
