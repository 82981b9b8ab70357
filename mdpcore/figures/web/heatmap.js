// A heatmap of states by actions, as SVG. A long one is folded into blocks side by side. See heatmap.py.

import { atFrame } from "./dom.js";
import { standalone } from "./export.js";
import { classes, create, patch, round, shape, shortened, textMeasure } from "./scene/dom.js";

const LINE = 22;
const BRACKET = 30;
const LARGEST = { width: 110, height: 60 };
const STAR = "M0-5.5 1.6-1.9 5.4-1.6 2.5 1 3.4 4.8 0 2.8-3.4 4.8-2.5 1-5.4-1.6-1.6-1.9Z";
const RARE = "rarely visited now";
let mounted = 0;

const holdsNumbers = ({ width, height }) => width >= 32 && height >= 17;
const text = (words, x, y, style, more = {}) => shape("text", { x: round(x), y: round(y), class: style, ...more }, words);
const turned = (x, y, angle) => ({ transform: `rotate(${angle} ${round(x)} ${round(y)})` });
const box = (x, y, width, height) => ({ x: round(x), y: round(y), width: round(width), height: round(height) });
const star = (x, y, size, style) => shape("path", { d: STAR, class: style, transform: `translate(${round(x)} ${round(y)}) scale(${size})` });

/** The colour of a level from 0 to 100, between the scale's three tokens. */
function shade([low, middle, high], level) {
  const end = level < 50 ? low : high;
  return `color-mix(in srgb, var(--mdp-${end}) ${2 * Math.abs(level - 50)}%, var(--mdp-${middle}))`;
}

/** The legend's entries, wrapped into lines. Each is drawn from its left end. */
function legendOf(map, { width }, measure, id) {
  const entry = (size, mark, words) => ({
    width: size + measure(words, 15),
    draw: (x, y) => [...mark(x, y), text(words, x + size, y, "mdp-key")],
  });
  const [low, high] = map.range;
  const lead = measure(low, 15) + 6;
  const ramp = (x, y) => [text(low, x, y, "mdp-key"), shape("rect", { ...box(x + lead, y - 6, 56, 12), fill: `url(#${id}-ramp)` })];
  const entries = [
    map.stars.length && entry(19, (x, y) => [star(x + 7, y, 1.25, "mdp-ink")], "optimal"),
    map.outlined.length && entry(23, (x, y) => [shape("rect", { ...box(x, y - 6, 17, 13), class: "mdp-outline" })], "edge (others: barrier)"),
    map.dot && entry(9, (x, y) => [text("·", x, y, "mdp-key")], map.dot),
    entry(lead + 62, ramp, high),
    map.bracketed && entry(12, (x, y) => [shape("path", { d: `M${x} ${y - 7}h5v14h-5`, class: "mdp-bracket" })], RARE),
    ...map.remarks.map((words) => entry(0, () => [], words)),
  ];
  const lines = [];
  for (const next of entries.filter(Boolean)) {
    const last = lines.at(-1);
    if (last && last.width + 16 + next.width <= width) Object.assign(last, { width: last.width + 16 + next.width }).entries.push(next);
    else lines.push({ width: next.width, entries: [next] });
  }
  return lines;
}

/** The number of blocks that gives the most readable cells, and where everything then goes. */
function arrange(map, room, measure, legendLines) {
  const widest = (labels, size) => Math.max(0, ...labels.map((label) => measure(label, size)));
  const options = [1, 2, 3, 4].map((blocks) => {
    const size = blocks === 1 && map.rows.length <= 14 ? 18 : 14;
    const labels = widest(map.rowLabels, size) + (blocks === 1 ? 9 : 7);
    const heading = widest(map.columnLabels, Math.min(size, 15));
    const across = room.width / blocks - labels - BRACKET;
    const overhang = heading > across / map.columns.length ? 0.72 * heading - across / map.columns.length / 2 : 0;
    const margin = blocks === 1 ? Math.max(BRACKET, overhang) : 10;
    const left = blocks === 1 ? LINE + 6 : 0;
    const width = Math.min(LARGEST.width, ((room.width - left) / blocks - labels - margin) / map.columns.length);
    const slanted = heading > width - 2 && heading > 26;
    const top = LINE + (slanted ? 0.72 * heading + 18 : size + 7);
    const deep = Math.ceil(map.rows.length / blocks);
    const height = Math.min(LARGEST.height, (room.height - top - 6 - LINE * legendLines) / deep);
    const stride = labels + width * map.columns.length + margin;
    const spare = room.height - top - 6 - LINE * legendLines - deep * height;
    const corner = { x: left + labels + (room.width - left - blocks * stride) / 2, y: top + spare / 3 };
    const score = Math.min(width / 32, height / 22, 1) + Number(holdsNumbers({ width, height })) - blocks / 50;
    return { blocks, size, labels, width, height, heading, slanted, deep, stride, corner, top, score, right: room.width };
  });
  return options.reduce((best, option) => (option.score > best.score ? option : best));
}

function drawLabels(map, plan, place, rare) {
  const { blocks, size, width, height, slanted, corner } = plan;
  const font = { "font-size": Math.min(size, Math.max(12, height)) };
  const everyRow = Math.ceil(12 / height);
  const everyColumn = Math.ceil((slanted ? 17 : plan.heading + 2) / width);
  const rows = map.rowLabels.map((label, row) => {
    const { x, y } = place(row, 0);
    const style = classes("mdp-row", rare.has(row) && "mdp-rare", row === map.chosen && "mdp-chosen");
    return (row % everyRow === 0 || row === map.chosen) && text(label, x - (blocks === 1 ? 7 : 4), y + height / 2, style, { ...font, "data-row": row });
  });
  const columns = Array.from({ length: blocks }).flatMap((_, block) =>
    map.columnLabels.map((label, column) => {
      const [x, y] = [corner.x + block * plan.stride + (column + 0.5) * width, corner.y - (slanted ? 8 : size / 2 + 3)];
      const slant = slanted ? { ...turned(x, y, -45), style: "text-anchor: start" } : {};
      const fits = !slanted || everyColumn === 1 || x + 0.72 * plan.heading <= plan.right;
      return column % everyColumn === 0 && fits && text(label, x, y, "mdp-column", { "font-size": 1.2 * plan.heading > width ? Math.min(size, 15) : size, ...slant });
    }),
  );
  const middle = corner.x + ((blocks - 1) * plan.stride + width * map.columns.length) / 2;
  const side = [corner.x - plan.labels - LINE / 2 - 6, corner.y + (plan.deep * height) / 2];
  return [
    ...rows,
    ...columns,
    text(map.across, middle, corner.y - plan.top + LINE / 2, "mdp-axis"),
    blocks === 1 && text(map.down, ...side, "mdp-axis", turned(...side, -90)),
  ];
}

/** Runs of rarely visited rows, each within one block. */
function runsOf(rows, deep) {
  const runs = [];
  for (const row of rows) {
    if (runs.at(-1)?.last === row - 1 && row % deep) runs.at(-1).last = row;
    else runs.push({ first: row, last: row });
  }
  return runs;
}

/** Thousands of elements would be slow to restyle, so tiles with no gaps become one path for each level. */
function drawTiles(tiles, scale, gap) {
  const style = (level) => `fill: ${shade(scale, level)}`;
  const apart = ({ area, level, edge, row, title }) =>
    shape("rect", { ...area, class: edge ? "mdp-outline" : undefined, style: style(level), "data-row": row }, [shape("title", {}, title)]);
  if (gap) return tiles.map(apart);
  const outlines = {};
  for (const { area, level } of tiles) outlines[level] = `${outlines[level] ?? ""}M${area.x} ${area.y}h${area.width}v${area.height}h${-area.width}z`;
  return Object.entries(outlines).map(([level, d]) => shape("path", { d, style: style(level), "data-row": "" }, [shape("title")]));
}

function draw(map, room, measure, id) {
  const short = (labels, most) => labels.map((label) => shortened(label, most));
  Object.assign(map, { rowLabels: short(map.names, 16), columnLabels: short(map.columns, 14) });
  const lines = legendOf({ ...map, bracketed: map.everRare && map.rows.length > 12 }, room, measure, id).length;
  const plan = arrange(map, room, measure, lines);
  const { width, height, deep, corner } = plan;
  if (!(width > 0 && height > 0)) return { shapes: [], tiles: [] };
  const place = (row, column) => ({ x: corner.x + Math.floor(row / deep) * plan.stride + column * width, y: corner.y + (row % deep) * height });
  const gap = Math.min(width, height) >= 14 ? 2 : 0;
  const tile = (row, column, span = 1) => {
    const { x, y } = place(row, column);
    return box(x + gap / 2, y + gap / 2, span * width - gap + (gap ? 0 : 0.3), height - gap + (gap ? 0 : 0.3));
  };
  const levels = atob(map.levels);
  const texts = map.texts?.split("|");
  const [stars, outlined, rare] = [map.stars, map.outlined, map.rare].map((list) => new Set(list));
  const numbered = holdsNumbers(plan);
  const [tiles, marks] = [[], []];
  const taken = new Set(map.cells);

  map.cells.forEach((cell, at) => {
    const [row, column] = [Math.floor(cell / map.columns.length), cell % map.columns.length];
    const level = Math.min(100, levels.charCodeAt(at));
    const words = texts?.[at] ?? map.wording?.[levels.charCodeAt(at)] ?? "";
    const edge = outlined.has(at) && gap;
    const area = tile(row, column);
    tiles.push({ area, level, edge, row, title: `${map.names[row]}, ${map.columns[column]}: ${words === "·" ? map.dot : words}` });
    const ink = level > map.strong[1] || level < map.strong[0] ? "mdp-reversed" : "mdp-ink";
    const roomy = Math.min(width, height) >= 38;
    if (numbered) {
      const strong = map.wording ? level >= 25 || edge : true;
      const size = Math.min(strong && map.wording ? 18 : 16, height - 6, (16 * (width - (roomy ? 8 : 12))) / measure(words, 16));
      const style = classes(strong || ink !== "mdp-ink" ? ink : "mdp-faint", strong && map.wording && "mdp-strong");
      marks.push(text(words, area.x + area.width / 2 - (roomy || !stars.has(at) ? 0 : 2), area.y + area.height / 2 + 1, style, { "font-size": round(size) }));
    }
    if (stars.has(at)) {
      const size = roomy ? 1 : Math.min(0.7, Math.min(width, height) / 9);
      const inset = numbered ? 7 * size + (roomy ? 1.5 : 0) : 0;
      marks.push(star(area.x + (inset ? area.width - inset : area.width / 2), area.y + (inset || area.height / 2), size, ink));
    }
  });

  const hatches = map.rows.flatMap((_, row) => {
    const free = map.columns.map((_, column) => column).filter((column) => !taken.has(row * map.columns.length + column));
    return runsOf(free, Infinity).map(({ first, last }) => shape("rect", { ...tile(row, first, last - first + 1), fill: `url(#${id}-hatch)` }));
  });
  const endings = Object.entries(map.endings).flatMap(([row, words]) => {
    const area = tile(Number(row), 0, map.columns.length);
    const [x, y, wide] = [area.x + area.width / 2, area.y + area.height / 2, measure(words, 15) + 12];
    return wide > area.width || height < 18 ? [] : [shape("rect", { ...box(x - wide / 2, y - 10, wide, 20), class: "mdp-blank" }), text(words, x, y, "mdp-axis")];
  });

  const runs = runsOf(map.rare, deep);
  const longest = runs.reduce((best, run) => (run.last - run.first > best.last - best.first ? run : best), runs[0]);
  const named = longest && plan.blocks === 1 && map.rows.length <= 12;
  const brackets = runs.flatMap((run) => {
    const [{ x, y }, tall] = [place(run.first, map.columns.length), (run.last - run.first + 1) * height];
    const middle = [x + 22, Math.max(60, y + tall / 2)];
    const path = shape("path", { d: `M${round(x + 3)} ${round(y + 2)}h5v${round(tall - 4)}h-5`, class: "mdp-bracket" });
    return named && run === longest ? [path, text(RARE, ...middle, "mdp-axis", turned(...middle, 90))] : [path];
  });

  const key = legendOf({ ...map, dot: numbered && map.dot, bracketed: longest && !named }, room, measure, id).flatMap((line, at) => {
    let x = (room.width - line.width) / 2;
    return line.entries.flatMap((entry) => {
      x += entry.width + 16;
      return entry.draw(x - entry.width - 16, corner.y + deep * height + 6 + (at + 0.5) * LINE);
    });
  });
  const stops = map.scale.map((token, at) => shape("stop", { offset: at / 2, style: `stop-color: var(--mdp-${token})` }));
  const hatch = { id: `${id}-hatch`, width: 8, height: 8, patternUnits: "userSpaceOnUse", patternTransform: "rotate(45)" };
  const definitions = [shape("linearGradient", { id: `${id}-ramp` }, stops), shape("pattern", hatch, [shape("path", { d: "M1 0v8", class: "mdp-hatch" })])];
  const shapes = [
    shape("defs", {}, definitions),
    shape("g", {}, [...hatches, ...endings]),
    shape("g", { class: "mdp-tiles" }, drawTiles(tiles, map.scale, gap)),
    shape("g", { class: "mdp-marks" }, marks),
    shape("g", {}, drawLabels(map, plan, place, rare)),
    shape("g", {}, [...brackets, ...key]),
  ];
  return { shapes, tiles };
}

export function mountHeatmap(container, stage) {
  const svg = container.appendChild(create("svg", { class: "mdp-heatmap", role: "img", "aria-label": "Heatmap of states by actions" }));
  const measure = textMeasure(svg);
  const id = `mdp-heatmap-${mounted++}`;
  let content, frame, drawn;

  function redraw() {
    if (!content || !container.clientWidth) return;
    const scale = Number(getComputedStyle(svg).getPropertyValue("--mdp-scale")) || 1;
    const room = { width: container.clientWidth / scale, height: container.clientHeight / scale };
    svg.setAttribute("viewBox", `0 0 ${room.width} ${room.height}`);
    drawn = draw({ ...content, ...atFrame(content.frames, frame) }, room, measure, id);
    patch(svg, drawn.shapes);
  }

  function tileAt({ clientX, clientY }) {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(svg.getScreenCTM().inverse());
    return drawn.tiles.find(({ area }) => x >= area.x && x < area.x + area.width && y >= area.y && y < area.y + area.height);
  }

  svg.onpointermove = (event) => event.target.matches(".mdp-tiles path") && (event.target.firstChild.textContent = tileAt(event)?.title ?? "");
  svg.onclick = (event) => {
    const state = "row" in event.target.dataset && content.rows[event.target.dataset.row || tileAt(event)?.row];
    if (state) stage.send({ kind: "pick", state });
  };
  const observer = new ResizeObserver(redraw);
  observer.observe(container);
  document.fonts.ready.then(() => {
    measure.forget();
    redraw();
  });
  return {
    update: (given) => (content = given),
    showFrame(given) {
      frame = given;
      redraw();
    },
    picture: () => standalone(svg),
    destroy: () => observer.disconnect(),
  };
}
