// What a gesture in progress has turned: γ, a parameter or a story's frame. Every slider and stage draws it
// over the newest thing that Python sent, until the gesture ends, however it ends.

const held = new Map();
const changes = new EventTarget();

export const previews = {
  /** What a gesture holds, or else the last of these steps on their way turns `name` to: a number, or typed text. */
  value: (name, steps = []) => held.get(name) ?? steps.findLast(({ values = {} }) => Object.hasOwn(values, name))?.values[name],
  hold(name, value) {
    held.set(name, value);
    changes.dispatchEvent(new Event("change"));
  },
  end() {
    if (!held.size) return;
    held.clear();
    changes.dispatchEvent(new Event("change"));
  },
  listen: (listener, signal) => changes.addEventListener("change", listener, { signal }),
};

/** Calls `turn(value, released)`. A drag that ends where it began fires no change, and a scroll cancels one. */
export function bindSlider(slider, turn) {
  let value;
  const ending = (kept) => () => {
    if (value === undefined) return;
    if (kept) turn(value, true);
    value = undefined;
    previews.end();
  };
  slider.oninput = () => turn((value = slider.valueAsNumber), false);
  slider.onchange = slider.onpointerup = slider.onblur = ending(true);
  slider.onpointercancel = ending(false);
  slider.addEventListener("touchend", ending(true));
}
