// Descriptions of SVG elements, and the patch that makes the document match them.
// Strings only ever become text nodes, so a label cannot be markup.

const SVG = "http://www.w3.org/2000/svg";
const described = new WeakMap();

/** `content` is a string, or a list of descriptions in which anything false is skipped. */
export function shape(tag, attributes = {}, content = []) {
  return { tag, attributes, content: typeof content === "string" ? content : content.filter(Boolean) };
}

export function create(tag, attributes = {}) {
  const element = document.createElementNS(SVG, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

/** Elements stay in place, so a pointer keeps its target while the picture changes under it. */
export function patch(parent, descriptions) {
  let element = parent.firstElementChild;
  for (const description of descriptions) {
    if (element?.localName !== description.tag) {
      const fresh = create(description.tag);
      if (element) element.replaceWith(fresh);
      else parent.append(fresh);
      element = fresh;
    }
    patchElement(element, description);
    element = element.nextElementSibling;
  }
  while (element) {
    const next = element.nextElementSibling;
    element.remove();
    element = next;
  }
}

function patchElement(element, description) {
  const old = described.get(element) ?? { attributes: {} };
  if (old === description) return;
  const { attributes, content } = description;
  for (const name in attributes) {
    const value = attributes[name];
    if (value !== undefined && value !== old.attributes[name]) element.setAttribute(name, value);
  }
  for (const name in old.attributes) {
    if (attributes[name] === undefined && old.attributes[name] !== undefined) element.removeAttribute(name);
  }
  if (typeof content !== "string") patch(element, content);
  else if (content !== old.content) element.textContent = content;
  described.set(element, description);
}

export const classes = (...names) => names.filter(Boolean).join(" ");
export const round = (number) => Math.round(number * 10) / 10;
export const colourOf = (token) => `color: var(--mdp-${token})`;
export const longest = (texts) => texts.reduce((most, text) => (text.length > most.length ? text : most), "");

export const rect = (x, y, width, height, attributes) =>
  shape("rect", { x: round(x), y: round(y), width: round(width), height: round(height), ...attributes });

export const textAt = ({ x, y }, text, size, attributes) =>
  shape("text", { x: round(x), y: round(y), "font-size": round(size), ...attributes }, text);

/** Pieces of a path, so that many marks can share one element. */
export const discPath = (x, y, r) => `M${round(x - r)} ${round(y)}a${round(r)} ${round(r)} 0 1 0 0-.1z`;
export const rectPath = (x, y, width, height) => `M${round(x)} ${round(y)}h${round(width)}v${round(height)}h${-round(width)}z`;

/** Measures text in the font of `element`. Call `forget` when a font has loaded. */
export function textMeasure(element) {
  const context = document.createElement("canvas").getContext("2d");
  const widths = new Map();
  let family = null;
  const measure = (text, size) => {
    if (!widths.has(text)) {
      family ||= getComputedStyle(element).fontFamily;
      context.font = `600 100px ${family || "sans-serif"}`;
      widths.set(text, context.measureText(text).width / 100);
    }
    return widths.get(text) * size;
  };
  measure.forget = () => {
    family = null;
    widths.clear();
  };
  return measure;
}

/** A function that shortens each of `texts`, and keeps the words that tell it from the others. */
export function shortener(texts, most) {
  const long = [...new Set(texts)].filter((text) => text?.length > most).sort();
  const alike = new Map();
  for (const text of long) alike.set(shortened(text, most), (alike.get(shortened(text, most)) ?? 0) + 1);
  const shared = (text, other = "") => [...text].findIndex((letter, at) => letter !== [...other][at]);
  const apart = new Map();
  for (const [at, text] of long.entries()) {
    if (alike.get(shortened(text, most)) === 1) continue;
    const letters = [...text];
    const differs = Math.max(shared(text, long[at - 1]), shared(text, long[at + 1]), 0);
    const from = Math.max(letters.lastIndexOf(" ", differs) + 1, differs - Math.floor(most / 2));
    const rest = letters.slice(from, from + most - 2).join("");
    apart.set(text, `${from ? "…" : ""}${rest}${from + most - 2 < letters.length ? "…" : ""}`);
  }
  return (text) => apart.get(text) ?? shortened(text, most);
}

/** The text, cut in the middle if it is longer than `most` characters. */
export function shortened(text, most) {
  const letters = [...text];
  return letters.length <= most
    ? text
    : `${letters.slice(0, most - 6).join("")}…${letters.slice(-5).join("")}`;
}
