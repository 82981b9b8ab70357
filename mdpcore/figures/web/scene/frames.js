// Reads the compact frames that mdpcore/figures/scene/frames.py writes.

const SHADES = 20;
const DEEPEST = 0.56; // text in the text colour can still be read on this much of a shade

export const bytes = (text) => text && Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));

function flags(text) {
  const packed = bytes(text);
  return (at) => Boolean(packed && packed[at >> 3] & (128 >> (at & 7)));
}

function shares(text) {
  const levels = bytes(text);
  return levels && ((at) => (levels[at] ?? 0) / 100);
}

/** `policy`, `traffic`, `faded` and `shade` take a position, and are absent if the frame lacks them. */
export function readFrame(scene, index) {
  const frame = scene.frames?.[index] ?? {};
  const [path, length] = frame.trail ?? [];
  const trail = scene.trails?.[path];
  const shades = bytes(frame.shades);
  const taken = flags(frame.taken);
  return {
    colour: frame.colour ?? "text",
    policy: frame.taken ? (at) => Number(taken(at)) : shares(frame.policy),
    chances: frame.chances?.split("|"),
    values: frame.values?.split("|"),
    shade: shades && ((at) => ((shades[at] ?? SHADES) - SHADES) / SHADES),
    traffic: shares(frame.traffic),
    trail: trail && { path, nodes: trail.nodes.slice(0, length + 1), arrows: trail.arrows?.slice(0, length) },
    routes: frame.routes ?? [],
    agent: frame.agent,
    faded: flags(frame.faded),
    marked: new Set(frame.marked),
  };
}

/** The attributes that fill a shape for a share of the largest value, from -1 to 1. */
export function shadeOf(share) {
  return {
    class: share < 0 ? "mdp-shade-bad" : "mdp-shade-good",
    "fill-opacity": (DEEPEST * Math.abs(share)).toFixed(3),
  };
}

/**
 * What any frame will write, so that nothing moves while frames play:
 * each node's longest value, if there are `values`, and the arrows whose `chances` are named.
 */
export function roomForFrames(scene) {
  const [longest, named] = [[], new Set()];
  for (const { values, chances } of scene.frames ?? []) {
    for (const [at, text] of values?.split("|").entries() ?? []) {
      if (text.length >= (longest[at]?.length ?? 0)) longest[at] = text;
    }
    for (const [at, text] of chances?.split("|").entries() ?? []) if (text) named.add(at);
  }
  return { values: longest.length ? longest : null, chances: [...named] };
}

/**
 * The arrows of the actions that any trail takes, and of those that the frame's traffic or policy takes at
 * least a third as often as their state's favourite. Null if that is none or nearly all.
 */
export function arrowsInUse(scene, { policy, traffic }) {
  const walked = new Set(scene.trails?.flatMap((trail) => trail.arrows));
  const [actions, favourites] = [new Map(), new Map()];
  const action = ({ from, choice }) => `${from}\n${choice}`;
  for (const [at, arrow] of scene.arrows.entries()) {
    const use = traffic ? (actions.get(action(arrow)) ?? 0) + traffic(at) ** 2 : (policy?.(at) ?? 0);
    actions.set(action(arrow), use);
    favourites.set(arrow.from, Math.max(use, favourites.get(arrow.from) ?? 0));
  }
  const taken = (arrow, at) => walked.has(at) || 3 * actions.get(action(arrow)) > favourites.get(arrow.from);
  const kept = new Set(scene.arrows.filter(taken).map(action));
  const arrows = [...scene.arrows.keys()].filter((at) => kept.has(action(scene.arrows[at])));
  return arrows.length && arrows.length < 0.85 * scene.arrows.length ? arrows : null;
}
