// Sliders for γ, the horizon and the parameters. A drag is a preview, which stages follow; its release is a command.

import { controls } from "../../controls/web/inputs.js";
import { connect, onPost } from "../../sync/web/outbox.js";

const GAMMA = "γ";
const HORIZON = "horizon, steps";
const MOST_INLINE = 3;
const INTEREST = { low: 0, high: 25, step: 0.1 }; // in percent

export function mount(root, { figures }) {
  const { element, bindSlider, previews } = figures;
  const channel = connect();
  const { button, input } = controls(figures, channel);
  const listening = new AbortController();
  const rows = new Map();
  let data;
  root.className = "mdp-dials";

  const interest = () => channel.pending().findLast((step) => "interest" in step)?.interest ?? data.interest;
  const turn = (name, value) => channel.post({ kind: "turn", values: { [name]: value } });

  function makeRow(name) {
    const inPercent = () => name === GAMMA && interest();
    const slider = element("input", { type: "range", "aria-label": name === GAMMA ? "Discount γ" : name });
    const box = input(`${name}, typed`, (text) => turn(name, inPercent() ? `interest ${text}` : text));
    const label = name === GAMMA ? unitMenu() : element("span", { title: name }, name === HORIZON ? "Horizon" : name);
    const clear = () => button("×", "Remove the horizon", () => turn(name, ""));
    bindSlider(slider, (place, released) => (released ? turn : previews.hold)(name, inPercent() ? 100 / (100 + place) : place));

    function show(dial) {
      const turned = previews.value(name, channel.pending());
      const value = Number.isFinite(turned) ? turned : dial.value;
      const place = inPercent() ? 100 / value - 100 : value;
      const { low, high, step } = inPercent() ? INTEREST : dial;
      Object.assign(slider, { min: low, max: high, step }, { value: Math.min(place, high) });
      slider.style.setProperty("--filled", `${(100 * (slider.value - low)) / (high - low)}%`);
      const moving = inPercent() ? `${Number(place.toPrecision(4))}%`.replace("Infinity%", "∞") : `${Number(place.toPrecision(5))}`;
      box.show(turned === undefined ? dial.text : Number.isFinite(turned) ? moving : turned.replace("interest ", ""));
      if (name === GAMMA) label.selectedIndex = Number(interest());
    }
    return Object.assign(element("div", { class: "mdp-dial" }, label, slider, box, ...(name === HORIZON ? [clear()] : [])), { show });
  }

  function unitMenu() {
    const options = [element("option", {}, data.dials.length > 2 ? GAMMA : "Discount γ"), element("option", {}, "Interest")];
    const menu = element("select", { "aria-label": "Show γ as" }, ...options);
    menu.onchange = () => channel.post({ kind: "show_interest", interest: menu.selectedIndex === 1 });
    return menu;
  }

  function arrange() {
    rows.clear();
    for (const { name } of data.dials) rows.set(name, makeRow(name));
    const all = [...rows.values()];
    const first = all.splice(0, rows.has(HORIZON) ? 2 : 1);
    const folded = () => element("details", {}, element("summary", {}, "Parameters"), element("div", {}, ...all));
    root.replaceChildren(...first, ...(rows.size > MOST_INLINE ? [folded()] : all));
    previews.end();
  }

  function draw() {
    for (const dial of data?.dials ?? []) rows.get(dial.name)?.show(dial);
  }

  function fold({ target, key }) {
    const details = root.querySelector("details");
    if (details && (key ? key === "Escape" : !details.contains(target))) details.open = false;
  }
  for (const type of ["pointerdown", "keydown"]) document.addEventListener(type, fold, { signal: listening.signal, capture: true });
  previews.listen(draw, listening.signal);
  onPost(draw, listening.signal);

  return {
    update(given) {
      channel.hear(given.channel);
      data = given;
      if (String([...rows.keys()]) !== String(data.dials.map(({ name }) => name))) arrange();
      draw();
    },
    destroy() {
      listening.abort();
      previews.end();
    },
  };
}
