// Draws a scene from mdpcore.figures.scene, and keeps it fitted to its element.
import { arrange, resembles } from "./arrange.js";
import { readMapFrame } from "./axes.js";
import { captionHeight, captionLines, drawCaption } from "./caption.js";
import { pointAt } from "./curves.js";
import { colourOf, create, longest, patch, round, shape, textMeasure } from "./dom.js";
import { graphFitter, zoomToFit } from "./fit.js";
import { arrowsInUse, readFrame, roomForFrames } from "./frames.js";
import { drawGraph, lastMoveOnGraph } from "./graph.js";
import { arrangeGrid, drawGrid } from "./grid.js";
import { drawMaps } from "./map.js";
import { CELL, lastMoveOnGrid } from "./moves.js";
import { drawPlot } from "./plot.js";
import { arrowAt, moveAt } from "./picking.js";
import { centred, createView, navigate } from "./view.js";

const MOVE_MILLISECONDS = 260;
const MOST_ARRANGED_AT_ONCE = 20; // arrows; after an edit of more, the whole waits for a pause
const MOST_ALL_LABELLED = 80; // arrows; past this the editor too leaves out labels that find no room
const SETTLE_MILLISECONDS = 300;
const THUMBNAIL_ZOOM = 0.7;
const SMALL_GRAPH_ZOOM = 0.55; // below these, type is too small to read and the viewer may zoom
const SMALL_GRID_ZOOM = 20 / CELL;

/**
 * `onPick(stateLabel)` is called on a click, and while `takesActions()` with the action clicked too. With `autoFit` off, scene coordinates are the Draft's positions,
 * and after the first fit only `view` moves the picture. `caption` and `labels` can be left out of a thumbnail.
 */
export function mountScene(element, { onPick, takesActions, autoFit = true, caption = true, labels = true } = {}) {
  const svg = create("svg", { class: "mdp-scene", role: "img" });
  const [world, picture, agent, layer] = ["world", "picture", "agent", "layer"].map((name) =>
    create("g", { class: `mdp-${name}` }),
  );
  const footer = create("g", { class: "mdp-caption" });
  const tooltip = create("title");
  world.append(tooltip, picture, agent, layer);
  svg.append(world, footer);
  svg.classList.toggle("mdp-pickable", Boolean(onPick));
  element.append(svg);

  const measure = textMeasure(svg);
  let selection = { states: new Set(), rows: new Set(), cells: [] };
  let [scene, geometry, frame, frameIndex] = [null, null, null, 0];
  let size = { width: 0, height: 0, scale: 1 };
  let [fitting, small, mostZoom, fitter] = [true, false, 1, null];
  let [animation, settling] = [0, 0];
  let maps = null; // in place of a geometry, for a scene of state variables
  const arrowsNeeded = () => (takesActions?.() ? null : arrowsInUse(scene, frame));
  const isGrid = () => scene.kind === "grid";

  const view = createView(svg, {
    onChange() {
      const { x, y, zoom } = view.get();
      world.setAttribute("transform", `translate(${round(x)} ${round(y)}) scale(${zoom})`);
      if (geometry && isGrid()) draw();
    },
    fit() {
      fitting = true;
      layOut();
    },
  });
  const dragged = navigate(svg, view, () => small, () => (fitting = false));
  svg.addEventListener("dblclick", () => small && view.fit());

  function draw() {
    const { x, y, zoom } = view.get();
    const box = { x: -x / zoom, y: -y / zoom, width: size.width / zoom, height: size.height / zoom };
    const sight = { zoom, box, measure, type: Math.max(20 * size.scale, 0.22 * CELL * zoom) };
    patch(picture, (isGrid() ? drawGrid : drawGraph)(scene, geometry, frame, selection, sight));
    if (!animation) drawAgent();
  }

  /** On a graph the agent is a token only while it moves; at rest its node is lit. */
  function drawAgent(point = isGrid() && geometry.nodes[frame.agent]) {
    const r = round(isGrid() ? Math.max(0.2 * CELL, 4 / view.get().zoom) : 10);
    if (!point) return patch(agent, []);
    const look = { "stroke-width": r / 4, "fill-opacity": point.source?.note ? 0.45 : 1, style: colourOf(frame.colour) };
    patch(agent, [shape("circle", { cx: round(point.x), cy: round(point.y), r, ...look })]);
  }

  function writeCaption(notes) {
    const type = round(Math.min(17, Math.max(13, size.width / 38)) * size.scale);
    const sentences = caption ? [...(scene.caption ?? []), ...notes] : [];
    const lines = captionLines(sentences, size.width - 4, (text) => measure(text, type) * 0.97);
    patch(
      footer,
      drawCaption(lines, type, size.width, size.height, (text) => measure(text, type)),
    );
    const margin = autoFit ? Math.max(5, size.height / 50) : 28;
    const height = Math.max(20, size.height - captionHeight(lines, type) - 2 * margin);
    return { x: margin, y: margin, width: Math.max(20, size.width - 2 * margin), height };
  }

  function layOut(settled = true) {
    clearTimeout(settling);
    const scale = Number(getComputedStyle(svg).getPropertyValue("--mdp-scale")) || 1;
    size = { width: svg.clientWidth || 640, height: svg.clientHeight || 400, scale };
    // Setting it, even to the same value, lays out every text again.
    const viewBox = `0 0 ${size.width} ${size.height}`;
    if (svg.getAttribute("viewBox") !== viewBox) svg.setAttribute("viewBox", viewBox);
    if (!scene) return;
    maps = null;
    if (scene.kind === "map") return showMaps();
    const panel = writeCaption([]);
    const keepCrowded = !autoFit && scene.arrows.length <= MOST_ALL_LABELLED;
    const options = { measure, room: roomForFrames(scene), labelled: labels, keepCrowded };
    mostZoom = autoFit ? Math.max(scale, Math.min(2, panel.width / 480, panel.height / 300)) : scale;
    if (!labels) mostZoom = Math.min(mostZoom, THUMBNAIL_ZOOM);
    if (isGrid() || !autoFit) {
      fitter = null;
      const edited =
        !settled && scene.arrows.length > MOST_ARRANGED_AT_ONCE && geometry && resembles(scene, geometry);
      show(
        isGrid() ? arrangeGrid(scene, options) : arrange(scene, { ...options, previous: edited && geometry }),
      );
      if (geometry.hasty) settling = setTimeout(layOut, SETTLE_MILLISECONDS);
      return;
    }
    // A page often sends the same picture again with other frames.
    const key = JSON.stringify([scene.nodes, scene.arrows, options.room, panel, mostZoom]);
    if (key !== fitter?.key) fitter = { key, fit: graphFitter(scene, panel, mostZoom, options) };
    show(fitter.fit(arrowsNeeded()));
  }

  function showMaps() {
    [geometry, fitter, small] = [null, null, false];
    view.set({ x: 0, y: 0, zoom: 1 });
    footer.removeAttribute("transform");
    const panel = writeCaption([longest(scene.frames.map(({ rule = "" }) => rule))].filter(Boolean));
    writeCaption([scene.frames[frameIndex]?.rule].filter(Boolean));
    const type = labels ? Math.max(12, Math.min(15, panel.width / 30, panel.height / 17)) * size.scale : 0;
    const shown = readMapFrame(scene, frameIndex);
    maps = { ...(scene.section ? drawMaps : drawPlot)(scene, shown, panel, { type, measure }), describe: shown.describe };
    patch(picture, maps.shapes);
    patch(agent, []);
  }

  function mapStateAt({ clientX, clientY }) {
    const { x, y } = view.toScene(clientX, clientY);
    return maps.stateAt(x, y);
  }

  function show(arranged) {
    geometry = arranged;
    const zoomIn = (panel) => zoomToFit(geometry.bounds, panel, isGrid() ? 1.6 * mostZoom : mostZoom);
    const tiny = zoomIn(writeCaption([])) < (isGrid() ? SMALL_GRID_ZOOM : SMALL_GRAPH_ZOOM);
    small = autoFit && caption && tiny && geometry.nodes.length > 12;
    svg.classList.toggle("mdp-navigable", small);
    const panel = writeCaption(
      [
        geometry.thinned && "Only the actions most taken are drawn.",
        small
          ? "Scroll or pinch to zoom in."
          : geometry.dropped && "Point at an unlabelled arrow to read it.",
      ].filter(Boolean),
    );
    // The caption follows a picture that does not fill its panel.
    const slack = autoFit && !small ? (panel.height - geometry.bounds.height * zoomIn(panel)) / 2 : 0;
    footer.setAttribute("transform", `translate(0 ${round(Math.min(0, 12 * size.scale - slack))})`);
    if (fitting) view.set(centred(geometry.bounds, panel, zoomIn(panel)));
    if (!(fitting && isGrid())) draw();
    fitting &&= autoFit || !svg.clientWidth;
  }

  function moveAgent(way) {
    const began = performance.now();
    const step = () => {
      const t = Math.min(1, (performance.now() - began) / MOVE_MILLISECONDS);
      animation = t < 1 ? requestAnimationFrame(step) : 0;
      drawAgent(t < 1 ? way(t * t * (3 - 2 * t)) : undefined);
    };
    step();
  }

  function stopAgent() {
    cancelAnimationFrame(animation);
    animation = 0;
  }

  function cellAt(clientX, clientY) {
    if (!scene || !isGrid()) return null;
    const { x, y } = view.toScene(clientX, clientY);
    const [row, column] = [Math.floor(y / CELL), Math.floor(x / CELL)];
    return row >= 0 && column >= 0 && row < scene.grid.height && column < scene.grid.width
      ? [row, column]
      : null;
  }

  svg.addEventListener("click", (event) => {
    if (maps) return void (mapStateAt(event) >= 0 && onPick?.(scene.states[mapStateAt(event)]));
    const cell = cellAt(event.clientX, event.clientY);
    const node = cell && geometry.nodeAt(cell);
    const point = takesActions?.() && view.toScene(event.clientX, event.clientY);
    const arrow = point && arrowAt(scene, geometry, event.target.closest("[data-rows]")?.dataset.rows, point);
    const state = arrow ? arrow.from : cell ? node?.source.name : event.target.closest("[data-state]")?.dataset.state;
    if (state !== undefined && !dragged()) onPick?.(state, point && node ? moveAt(node, point) : arrow?.choice);
  });

  svg.addEventListener("pointermove", (event) => {
    if (maps) return void (tooltip.textContent = maps.describe(mapStateAt(event)));
    const cell = cellAt(event.clientX, event.clientY);
    const node = cell && geometry.nodeAt(cell);
    const facts = node
      ? [node.source.name, frame.values?.[node.index] || node.source.note, node.source.problem]
      : [];
    tooltip.textContent = facts.filter(Boolean).join(": ");
  });

  const observer = new ResizeObserver(() => {
    if (
      svg.clientWidth &&
      (svg.clientWidth !== size.width || svg.clientHeight !== size.height || (fitting && !autoFit))
    )
      layOut();
  });
  observer.observe(element);
  const remeasure = () => {
    measure.forget();
    fitter = null;
    layOut();
  };
  document.fonts.addEventListener("loadingdone", remeasure);

  return {
    svg,
    view,
    layer,
    cellAt,
    update(next) {
      fitting ||= autoFit && (next.kind !== scene?.kind || next.nodes.length !== scene.nodes.length);
      scene = next;
      frameIndex = Math.max(0, Math.min(frameIndex, (scene.frames?.length ?? 0) - 1));
      frame = readFrame(scene, frameIndex);
      svg.setAttribute("aria-label", `The model as a ${scene.kind} of ${(scene.states ?? scene.nodes).length} states`);
      stopAgent();
      layOut(false);
    },
    showFrame(index) {
      if (index === frameIndex) return;
      frameIndex = index;
      if (!scene) return;
      const before = frame;
      frame = readFrame(scene, index);
      stopAgent();
      if (maps) return showMaps();
      const arranged = fitter?.fit(arrowsNeeded()) ?? geometry;
      if (arranged === geometry) draw();
      else show(arranged);
      const stepped = frame.trail && frame.trail.nodes.length === (before.trail?.nodes.length ?? 1) + 1;
      const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;
      const way = stepped && !calm && (isGrid() ? lastMoveOnGrid : lastMoveOnGraph)(geometry, frame);
      if (way) moveAgent(way);
    },
    select({ states = [], rows = [], cells = [] }) {
      selection = { states: new Set(states), rows: new Set(rows), cells: [...cells] };
      if (geometry) draw();
    },
    nodeBox(name) {
      const node = geometry?.named.get(name);
      return node && { x: node.x, y: node.y, halfWidth: node.halfWidth, halfHeight: node.halfHeight };
    },
    rowPoint(row) {
      const link = geometry?.links?.find(
        ({ kind, indices }) => kind !== "stem" && indices.some((at) => scene.arrows[at].row === row),
      );
      const point =
        link && (geometry.labels.find((label) => label.link === link)?.box ?? pointAt(link.curve, 0.5));
      return point && { x: point.x, y: point.y };
    },
    destroy() {
      clearTimeout(settling);
      stopAgent();
      observer.disconnect();
      document.fonts.removeEventListener("loadingdone", remeasure);
      svg.remove();
    },
  };
}
