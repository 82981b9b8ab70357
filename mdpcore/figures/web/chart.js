// The one Plotly chart: drawn frame by frame, with a cursor to drag and hotspots to point at.

import { cursorAt } from "./chart-cursor.js";
import { fitAxisWords, placeLabels, stripMarks, survey } from "./chart-labels.js";
import { readTheme } from "./chart-theme.js";
import { atFrame, element, nearest } from "./dom.js";
import { standalone } from "./export.js";
import { plotAxes } from "./internals.js";
import { previews } from "./previews.js";
import { create, patch, shape, textMeasure } from "./scene/dom.js";

const CONFIG = { displayModeBar: false, showSendToCloud: false, doubleClick: false, showTips: false };
const Y_TICKS = 50; // about the width that they take
const TICK_HEIGHT = 18;

export function mountChart(box, stage) {
  const plot = element("div", { class: "mdp-plot" });
  const probe = element("i", { class: "mdp-probe" });
  const overlay = create("svg", { class: "mdp-cursor" });
  const measure = textMeasure(box);
  box.append(plot, overlay, probe);
  let figure, Plotly, drawn, surveyed, labelled;
  let frame = 0;
  let queued = false;
  let gesture; // "drag" or "click", while a pointer is down

  function draw() {
    queued = false;
    const [width, height] = [box.clientWidth, box.clientHeight];
    if (!Plotly || !figure || !width || !height) return;
    const theme = readTheme(probe);
    const shown = atFrame({ data: figure.data, layout: figure.layout, labels: figure.labels }, frame);
    const wanted = JSON.stringify([shown, theme.ink, width, height, theme.scale]);
    if (wanted !== drawn) {
      const { data, layout } = theme.apply(shown);
      layout.font.family = theme.font;
      const length = (width - layout.margin.r) / theme.scale - Y_TICKS;
      if (layout.xaxis.tickangle === 0) fitAxisWords(layout, length, measure); // these may not tilt
      const rows = Math.floor((height - layout.margin.t - layout.margin.b) / theme.scale / TICK_HEIGHT);
      layout.yaxis.nticks &&= Math.max(1, Math.min(layout.yaxis.nticks, rows));
      Plotly.react(plot, data, { ...layout, width, height }, CONFIG);
      [drawn, surveyed, labelled] = [wanted, undefined, undefined];
    }
    drawOverlay(shown, theme.scale, width);
    box.dispatchEvent(new CustomEvent("mdp-drawn", { bubbles: true }));
  }

  /** Lengths in the overlay are divided by `scale`, which its group puts back. */
  function drawOverlay(shown, scale, fullWidth) {
    const { x: xaxis, y: yaxis } = plotAxes(plot);
    const [width, height, margin] = [xaxis.length, yaxis.length, fullWidth - xaxis.offset - xaxis.length].map((length) => length / scale);
    const point = (x, y) => ({ x: xaxis.toPixel(x ?? NaN) / scale, y: yaxis.toPixel(y ?? NaN) / scale });
    const view = { width, height, margin, scale, point, measure };
    const cursor = cursorAt(figure.cursor, frame, view);
    // Labels make way for the cursor where it rests, and then hold still while it is dragged or played.
    surveyed ??= survey(shown, view);
    labelled ??= placeLabels(surveyed, cursor, view);
    const layers = [labelled.marks, stripMarks(figure.strip, view, stage.live && scale <= 1), cursor.marks, labelled.values(cursor)];
    const transform = `translate(${xaxis.offset} ${yaxis.offset}) scale(${scale})`;
    patch(overlay, layers.map((marks) => shape("g", { transform }, marks)));
  }

  /** Once the other panels have changed, and without waiting for the next frame. */
  function redraw() {
    if (!queued) queueMicrotask(draw);
    queued = true;
  }

  /** The pointer in axis units, and whether it is under the x axis. */
  function locate(event) {
    const { x: xaxis, y: yaxis } = plotAxes(plot);
    const corner = plot.getBoundingClientRect();
    const [across, down] = [event.clientX - corner.left - xaxis.offset, event.clientY - corner.top - yaxis.offset];
    return { across, x: xaxis.toValue(across), y: yaxis.toValue(down), under: down > yaxis.length + 24 };
  }

  function hotspotAt(point) {
    const spots = figure.hotspots;
    if (!spots || Boolean(spots.y) === point.under) return undefined;
    const cell = (edges, value) => edges.findIndex((edge) => edge > value) - 1;
    const column = cell(spots.x, point.x);
    const row = spots.y ? cell(spots.y, point.y) : 0;
    const shown = spots.frames[row]?.[column];
    if (!(shown >= 0)) return undefined;
    // The middle of the cell, which is where its policy was found.
    const values = spots.dials?.map(([name, middles], axis) => [name, middles[axis ? row : column]]);
    return { frame: shown, message: values ? { kind: "turn", values: Object.fromEntries(values) } : spots.messages[column] };
  }

  function dragTo(point, released) {
    if (!figure.cursor) return; // a newer stage has none
    const pixels = figure.cursor.x.map((x) => plotAxes(plot).x.toPixel(x));
    stage.choose(nearest(pixels, point.across), released);
  }

  function endGesture() {
    if (gesture === "drag") previews.end();
    gesture = undefined;
  }

  const whenDrawn = (handle) => (event) => plotAxes(plot) && handle(locate(event), event);
  box.onpointerdown = whenDrawn((point, event) => {
    if (event.button) return;
    box.setPointerCapture(event.pointerId); // or the cover that Plotly lays over the page would get the release
    gesture = figure.cursor && !hotspotAt(point) ? "drag" : "click";
    if (gesture === "drag") dragTo(point, false);
  });
  box.onpointermove = whenDrawn((point) => {
    if (gesture === "drag") return dragTo(point, false);
    const spot = hotspotAt(point);
    stage.pointAt(spot?.frame);
    box.dataset.pointer = spot ? "pick" : figure.cursor ? "drag" : "";
  });
  box.onpointerup = whenDrawn((point) => {
    const message = gesture === "click" && hotspotAt(point)?.message;
    if (gesture === "drag") dragTo(point, true);
    else if (message) stage.send(message);
  });
  box.onlostpointercapture = endGesture; // after a release, and when a touch turns into a scroll
  box.onpointerleave = () => stage.pointAt(undefined);
  probe.ontransitionend = redraw; // the probe's colour changes with the theme
  const observer = new ResizeObserver(() => requestAnimationFrame(redraw));
  observer.observe(box);
  Promise.all([stage.plotly(), document.fonts.load('600 16px "MDP Gamma", "Source Sans"', "γ0")]).then(([loaded]) => {
    Plotly = loaded;
    redraw();
  });

  return {
    update: (content) => ([figure, labelled] = [content, undefined]),
    showFrame(chosen) {
      frame = chosen;
      redraw();
    },
    async picture() {
      const address = await Plotly.toImage(plot, { format: "svg", width: box.clientWidth, height: box.clientHeight });
      const source = decodeURIComponent(address.slice(address.indexOf(",") + 1));
      const svg = new DOMParser().parseFromString(source, "image/svg+xml").documentElement;
      svg.append(standalone(overlay));
      for (const hint of svg.querySelectorAll(".mdp-chart-hint")) hint.remove(); // it invites a click
      return svg;
    },
    destroy() {
      observer.disconnect();
      endGesture();
      figure = undefined;
      Plotly?.purge(plot);
    },
  };
}
