// Draws the controls of widgets.py. Each shows Python's value, or that of a command which is on its way.

import { commitAll, controls, keyedChildren } from "./inputs.js";
import { connect, onPost } from "../../sync/web/outbox.js";
import { combobox, keepOnScreen } from "./combobox.js";

/** Whether Ctrl is held with one of `keys`, which then does nothing else. A text being typed keeps its own. */
function isShortcut(event, keys) {
  const { target } = event;
  const typing = target.isDirty ? target.isDirty() : target.matches("textarea, input:is([type=text], [type=search]):not([readonly])");
  const key = `${event.shiftKey ? "Shift+" : ""}${event.key?.toUpperCase()}`;
  if (typing || !(event.ctrlKey || event.metaKey) || event.altKey || !keys.includes(key)) return false;
  event.preventDefault();
  return true;
}

export function mount(root, { figures }) {
  const { element, streamlit } = figures;
  const channel = connect();
  const { input } = controls(figures, channel);
  const listening = new AbortController();
  const anywhere = { capture: true, passive: true, signal: listening.signal };
  let data, typedNext;

  const labelled = (label, control) => element("div", { class: "mdp-labelled" }, element("span", {}, label), control);
  const chosen = ({ options }, value) => options.find(([each]) => each === value) ?? options[0];

  /** Each makes a node from `now()`, the control's newest description, and gives it `draw(value)`. */
  const SHAPES = {
    button(now) {
      const node = element("button", { class: "mdp-button" }, now().label);
      // Not `disabled`, which would drop the focus. An edit on its way may be what Undo is meant for.
      const isOff = () => now().disabled && !channel.pending().length;
      // `then` labels a box that the press brings. Until that has the focus, typing must do nothing.
      node.toggleAttribute("data-takes-keys", Boolean(now().then));
      node.onclick = () => {
        if (isOff() || (typedNext && now().then)) return;
        typedNext = now().then;
        channel.post(now().step);
      };
      if (now().keys) addEventListener("keydown", (event) => isShortcut(event, now().keys) && node.click(), { ...anywhere, passive: false });
      return Object.assign(node, { draw: () => (node.ariaDisabled = isOff()) });
    },

    menu(now) {
      const opener = element("button", { class: "mdp-button", "aria-expanded": false }, now().label);
      const body = element("div", { role: "dialog", "aria-label": now().label, hidden: "" });
      const node = element("div", { class: "mdp-menu" }, opener, body);
      function open(wanted) {
        if (!wanted) commitAll(body);
        body.hidden = !(opener.ariaExpanded = wanted);
        if (wanted) keepOnScreen(body);
      }
      opener.onclick = () => open(body.hidden);
      body.onclick = ({ target }) => {
        if (!now().closes || !target.matches("button")) return;
        open(false);
        opener.focus();
      };
      for (const type of ["pointerdown", "focusin"]) document.addEventListener(type, ({ target }) => node.contains(target) || open(false), anywhere);
      node.onkeydown = ({ key, defaultPrevented }) => {
        if (key !== "Escape" || defaultPrevented) return;
        open(false);
        opener.focus();
      };
      return Object.assign(node, { draw: () => drawAll(body, now().controls) });
    },

    group(now) {
      const node = element("div", { class: "mdp-group", role: "group", "aria-label": now().label });
      return Object.assign(node, { draw: () => drawAll(node, now().controls) });
    },

    toggle(now, send) {
      const box = element("input", { type: "checkbox", role: "switch" });
      box.onchange = () => send(box.checked);
      return Object.assign(element("label", { class: "mdp-toggle" }, box, now().label), { draw: (value) => (box.checked = value) });
    },

    number(now, send) {
      const box = input(now().label, (typed) => send({ typed }));
      if (now().whole) box.role = "spinbutton";
      box.addEventListener("keydown", (event) => {
        const step = now().whole && { ArrowUp: 1, ArrowDown: -1 }[event.key];
        if (!step) return;
        event.preventDefault();
        box.value = (Number(box.value) || 0) + step;
        box.commit();
      });
      return Object.assign(labelled(now().label, box), { draw: (value) => box.show(`${value?.typed ?? value ?? ""}`, now().placeholder) });
    },

    text(now, send) {
      const box = input(now().label, send);
      const node = labelled("", box);
      function draw(value) {
        node.firstChild.textContent = now().caption;
        box.show(value, now().placeholder);
      }
      return Object.assign(node, { draw });
    },

    lines(now, send) {
      const box = element("textarea", { "aria-label": now().label, rows: 4, spellcheck: false });
      let shown = "";
      box.commit = box.onblur = () => box.value === shown || send((shown = box.value));
      box.onkeyup = ({ key }) => key === "Enter" && box.commit();
      const draw = (value) => box.value === shown && Object.assign(box, { value: (shown = value), placeholder: now().placeholder });
      return Object.assign(labelled(now().label, box), { draw });
    },

    choice(now, send) {
      const box = combobox(figures, now().label, (typed) => {
        const unlisted = now().typed && typed && !now().options.some(([value]) => value === typed);
        const options = [...now().options, ...(unlisted ? [[typed, typed]] : [])];
        return [["", options.map(([value, name]) => ({ name, choose: () => send(value) }))]];
      });
      function draw(wanted) {
        const [value, text] = now().typed && wanted ? [wanted, wanted] : chosen(now(), wanted);
        box.show(value === null && now().placeholder ? "" : text, now().placeholder);
      }
      return Object.assign(labelled(now().label, box), { draw });
    },

    switch: (now, send) => buttons(now, "mdp-switches", (value, option) => option === chosen(now(), value)[0], (_, option) => send(option)),

    pills(now, send) {
      // A newly opened panel is scrolled into sight as it grows, until the user acts: a scroll would close an open list.
      const following = new ResizeObserver(() => root.scrollIntoView());
      for (const type of ["pointerdown", "keydown", "wheel"]) document.addEventListener(type, () => following.disconnect(), anywhere);
      listening.signal.addEventListener("abort", () => following.disconnect());
      const isOn = (value, option) => value === option;
      return buttons(now, "mdp-pills", isOn, (value, option) => {
        send(isOn(value, option) ? null : option);
        if (!isOn(value, option)) following.observe(streamlit.page());
      });
    },
  };

  function buttons(now, style, isOn, press) {
    const row = element("div", { class: style, role: "radiogroup", "aria-label": now().label });
    function make([option, text]) {
      const button = element("button", { role: "radio" }, text);
      button.onclick = () => press(valueOf(now()), option);
      return Object.assign(button, { show: () => (button.ariaChecked = isOn(valueOf(now()), option)) });
    }
    return Object.assign(labelled(now().label, row), { draw: () => keyedChildren(row, now().options, String, make) });
  }

  function valueOf({ step, field, value }) {
    const isOwn = (other) => field in other && Object.keys(step).every((key) => other[key] === step[key]);
    const sent = channel.pending().findLast(isOwn);
    return sent ? sent[field] : value;
  }

  function make(control) {
    const node = SHAPES[control.shape](() => control, (value) => channel.post({ ...control.step, [control.field]: value }));
    node.show = (newest) => {
      control = newest;
      node.title = control.help ?? "";
      node.draw(valueOf(control));
    };
    return node;
  }

  const drawAll = (parent, all) => keyedChildren(parent, all, ({ shape, label }) => `${shape} ${label}`, make);
  root.className = "mdp-widgets";
  onPost(() => queueMicrotask(() => data && drawAll(root, data.controls)), listening.signal);

  return {
    update(given) {
      if (given.channel.identity !== data?.channel.identity) commitAll(root);
      channel.hear(given.channel);
      data = given;
      drawAll(root, data.controls);
      if (!typedNext || channel.pending().length) return;
      root.querySelector(`input[aria-label="${typedNext}"]`)?.focus();
      typedNext = undefined;
    },
    destroy() {
      commitAll(root);
      listening.abort();
    },
  };
}
