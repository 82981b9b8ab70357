// Buttons and text boxes that keep what is being typed while Python answers.

const NUDGES = { ArrowUp: 1, ArrowDown: -1 };

addEventListener("pagehide", () => document.activeElement?.commit?.()); // a reload is a way of leaving a box too

/** `channel` is the component's connection: a text box keeps what was typed while edits are on their way. */
export function controls({ element }, channel) {
  /** `key` is the letter that presses it together with Alt, while the canvas has the focus. */
  function button(text, title, onclick, key) {
    const made = element("button", { type: "button", class: "mdp-small-button" }, text);
    made.title = key ? `${title} (Alt+${key})` : title;
    if (!/\p{L}/u.test(text)) made.ariaLabel = title;
    if (key) made.dataset.key = key;
    return Object.assign(made, { onclick });
  }

  /** A button that takes away what it acts on, so that the second click of a double click would hit the next. */
  function oneShot(text, title, onclick) {
    return button(text, title, ({ detail }) => detail < 2 && onclick());
  }

  /** A text box that commits on Enter or on leaving, and goes back on Escape. */
  function input(name, commit) {
    const box = element("input", { type: "text", "aria-label": name, autocomplete: "off", spellcheck: "false" });
    let shown = "";
    box.autocapitalize = "off";
    box.isDirty = () => box.value !== shown;
    box.revert = () => (box.value = shown);
    box.commit = () => {
      if (!box.isDirty()) return;
      const before = shown;
      shown = box.value;
      commit(box.value.trim(), before);
    };
    box.show = (value, placeholder = "") => {
      if (box.placeholder !== placeholder) box.placeholder = placeholder;
      if (box.isDirty() || value === shown) return;
      const whole = document.activeElement === box && box.selectionEnd - box.selectionStart === shown.length;
      box.value = shown = value;
      if (whole) box.select();
    };
    box.addEventListener("focus", () => box.select());
    box.addEventListener("blur", box.commit);
    box.addEventListener("keydown", ({ key, isComposing }) => {
      if (key === "Escape") box.revert();
      if (key === "Enter" && !isComposing) box.commit();
    });
    return box;
  }

  /** A labelled text box. With `nudge(steps)`, Up, Down and two small buttons step its number. */
  function field(name, commit, nudge) {
    let waiting = false;
    const box = input(name, (text, before) => {
      waiting = true;
      commit(text, before);
    });
    const caption = element("span", {}, name);
    const made = element("div", { class: "mdp-field" }, element("label", {}, caption, box));
    if (nudge) {
      const step = (steps) => {
        box.commit();
        nudge(steps);
      };
      const pair = [button("▴", `Raise ${name}`, () => step(1)), button("▾", `Lower ${name}`, () => step(-1))];
      for (const each of pair) each.tabIndex = -1;
      made.append(element("div", { class: "mdp-nudges" }, ...pair));
      box.addEventListener("keydown", (event) => {
        if (!NUDGES[event.key]) return;
        event.preventDefault();
        step(NUDGES[event.key]);
      });
    }
    return Object.assign(made, {
      box,
      /** `anew` says that the box now stands for something else, so that nothing typed applies. */
      show(value, placeholder, anew = false) {
        waiting &&= !anew && channel.pending().length > 0;
        if (!waiting) box.show(value, placeholder);
      },
      rename(text) {
        caption.textContent = box.ariaLabel = text;
      },
    });
  }

  /** Buttons of which one is pressed. `options` maps each text to its value. */
  function switches(name, options, choose) {
    const entries = Object.entries(options);
    const buttons = entries.map(([text, value]) => button(text, "", () => choose(value)));
    const made = element("div", { class: "mdp-switches", role: "group", "aria-label": name }, ...buttons);
    made.show = (chosen) => {
      for (const [at, [, value]] of entries.entries()) buttons[at].ariaPressed = value === chosen;
    };
    return made;
  }

  return { element, button, oneShot, input, field, switches };
}

/** Keep one child of `parent` per item, in order, without taking the focus from any that stays. */
export function keyedChildren(parent, items, keyOf, make) {
  const old = new Map([...parent.children].map((child) => [child.key, child]));
  const children = items.map((item) => old.get(keyOf(item)) ?? Object.assign(make(item), { key: keyOf(item) }));
  const kept = new Set(children);
  for (const child of old.values()) if (!kept.has(child)) child.remove();
  let next = parent.firstElementChild;
  for (const [at, child] of children.entries()) {
    if (child === next) next = next.nextElementSibling;
    else parent.insertBefore(child, next);
    child.show(items[at]);
  }
}

/** A hint in the words of this device. */
export function forPointer(hint) {
  if (!matchMedia("(pointer: coarse)").matches) return hint;
  return hint.replace(/ By keys:.*/, "").replaceAll("Click", "Tap").replaceAll("click", "tap");
}

export function capital(text) {
  return text[0].toUpperCase() + text.slice(1);
}

/** Commit what is half typed in `root`, which is about to leave the page or to stand for something else. */
export function commitAll(root) {
  for (const box of root.querySelectorAll("input")) box.commit?.();
}
