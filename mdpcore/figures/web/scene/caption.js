// The caption under a picture, wrapped by hand since SVG text does not wrap.
import { rect, textAt } from "./dom.js";

const LEADING = 1.25;

/** A sentence that fits on one line is never broken. */
export function captionLines(sentences, width, widthOf) {
  const pieces = sentences.flatMap((sentence) =>
    widthOf(sentence) > width ? sentence.split(" ") : [sentence],
  );
  const lines = [];
  for (const piece of pieces) {
    const longer = `${lines.at(-1)} ${piece}`;
    if (lines.length && widthOf(longer) <= width) lines[lines.length - 1] = longer;
    else lines.push(piece);
  }
  return lines;
}

export const captionHeight = (lines, size) => (lines.length ? (lines.length * LEADING + 0.3) * size : 0);

/** Each line has a backing, for when a picture is panned beneath it. */
export function drawCaption(lines, size, width, height, widthOf) {
  return lines.flatMap((line, at) => {
    const top = height - (lines.length - at) * LEADING * size;
    const across = Math.min(width, widthOf(line) + size);
    return [rect((width - across) / 2, top, across, LEADING * size), textAt({ x: width / 2, y: top + (LEADING * size) / 2 }, line, size)];
  });
}
