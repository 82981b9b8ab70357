// The strip of messages under the page, which gives up that much height. See messages.py.

import { onPost } from "../../sync/web/outbox.js";

const READING_MILLISECONDS = 4000;
const MOST_SHOWN = 3;
const seen = new Set();
const strip = Object.assign(document.createElement("div"), { className: "mdp-messages" });
document.body.append(strip);
new ResizeObserver(() => document.body.style.setProperty("--mdp-messages", `${strip.offsetHeight}px`)).observe(strip);

// Not by a timer, which would move the page under a pointer that is about to click.
function clearRead() {
  for (const line of strip.querySelectorAll("p")) if (performance.now() - line.since > READING_MILLISECONDS) line.remove();
}
onPost(clearRead);

export function say(text) {
  const close = Object.assign(document.createElement("button"), { ariaLabel: "Dismiss", onclick: () => line.remove() });
  const line = Object.assign(document.createElement("p"), { role: "alert", since: performance.now() });
  line.append(text, close);
  const others = [...strip.children].filter((other) => other.textContent !== text);
  strip.replaceChildren(...[...others, line].slice(-MOST_SHOWN));
  return line;
}

export function mount() {
  clearRead(); // on another page
  return {
    update(told) {
      for (const [id, text] of told) if (!seen.has(id)) say(text);
      for (const [id] of told) seen.add(id);
    },
    destroy() {},
  };
}
