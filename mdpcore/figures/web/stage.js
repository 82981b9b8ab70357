// A stage: columns of panels that show one frame together. See stage.py for what Python sends.
// It keeps no choice of its own: it shows Python's, under the commands that are on their way, under a preview.

import { element, nearest, rich } from "./dom.js";
import { mountPanel } from "./panels.js";
import { previews } from "./previews.js";

/** Where no page listens, as in a report, commands stay on their way for good. */
function unanswered(refresh) {
  const steps = [];
  return { pending: () => steps, post: (step) => (steps.push(step), refresh()) };
}

/** `plotly()` resolves to Plotly. `channel` has `post(step)`, and `pending()` for those not yet shown. */
export function mountStage(root, { plotly, channel }) {
  const headline = element("h1");
  const columns = element("div", { class: "mdp-columns" });
  root.classList.add("mdp-stage");
  root.append(headline, columns);
  const listening = new AbortController();
  const { pending, post } = channel ?? unanswered(refresh);
  let given, shape, pointedAt, drawn;
  let panels = [];

  const name = () => given.frames.dial ?? given.frames.story;
  const stage = {
    plotly,
    pending,
    live: Boolean(channel),
    send: (message) => post({ kind: "set_view", ...message }),
    frames: () => given.frames,
    section: () => given.section,
    tab: () => pending().findLast((step) => "tab" in step)?.tab ?? given.tab,
    frame() {
      const turned = previews.value(name(), pending());
      if (!Number.isFinite(turned)) return given.frames.current;
      return given.frames.dial ? nearest(given.frames.values, turned) : Math.min(turned, given.frames.count - 1);
    },
    choose(wanted, released) {
      if (!name()) return;
      const frame = Math.max(0, Math.min(given.frames.count - 1, wanted));
      const value = given.frames.dial ? given.frames.values[frame] : frame;
      if (!released) return previews.hold(name(), value);
      post({ kind: "turn", values: { [name()]: value } });
      previews.end();
    },
    /** Show another frame in the pictures and texts alone. */
    pointAt(frame) {
      pointedAt = frame;
      refresh();
    },
  };

  function refresh() {
    if (!given) return;
    const now = { frame: stage.frame(), tab: stage.tab(), pointedAt };
    const moved = now.frame !== drawn?.frame || now.tab !== drawn.tab;
    for (const panel of panels) {
      const follows = ["scene", "text"].includes(panel.kind);
      if (moved || (follows && pointedAt !== drawn.pointedAt)) panel.showFrame(follows ? (pointedAt ?? now.frame) : now.frame);
    }
    root.dataset.frame = now.frame;
    drawn = now;
  }

  function build() {
    for (const panel of panels) panel.destroy();
    const made = given.columns.map((column) => column.panels.map(({ kind }) => mountPanel(kind, stage)));
    columns.replaceChildren(...made.map((column) => element("div", {}, ...column.map(({ node }) => node))));
    panels = made.flat();
  }

  root.step = (by) => stage.choose(stage.frame() + by, true);
  previews.listen(refresh, listening.signal);

  return {
    refresh,
    update(newest) {
      given = newest;
      const kinds = JSON.stringify(given.columns.map((column) => column.panels.map(({ kind }) => kind)));
      if (kinds !== shape) build();
      shape = kinds;
      drawn = pointedAt = undefined;
      headline.replaceChildren(...rich(given.headline));
      given.columns.forEach(({ weight }, at) => columns.children[at].style.setProperty("--weight", weight));
      given.columns.flatMap((column) => column.panels).forEach((panel, at) => panels[at].update(panel));
      refresh();
    },
    /** The named panel as an SVG element that needs no style sheet. */
    async picture(wanted) {
      return (await Promise.all(panels.map((panel) => panel.picture(wanted)))).find(Boolean);
    },
    destroy() {
      listening.abort();
      for (const panel of panels) panel.destroy();
    },
  };
}
