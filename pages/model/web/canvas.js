// The canvas: the model's picture between a row of tools and the bar that edits the selection.

import { commitAll, forPointer } from "../../ui/controls/web/inputs.js";
import { canvasEdits } from "./edits.js";
import { inspector } from "./inspector.js";
import { bindKeys } from "./keys.js";
import { painter } from "./painter.js";
import { bindPointer } from "./pointer.js";
import { sketches } from "./sketches.js";

const ZOOM_STEP = 1.25;

export function canvas(editor) {
  const { element, button, input, switches } = editor.controls;
  const surface = element("div", { class: "mdp-surface", tabindex: 0, role: "application", "aria-label": "Canvas" });
  const picture = editor.figures.mountScene(surface, { autoFit: false });
  let following = true; // the view fits the model until the user takes it over
  let drawn = {};

  /** What the gestures share. `aim` is the start of an arrow or outcome that waits for its target. */
  const board = {
    surface,
    picture,
    edits: canvasEdits(editor),
    sketches: sketches(picture, editor.figures),
    aim: null,
    boxing: false,
    focus: () => surface.focus({ preventScroll: true }),
    /** Whether a point of the screen lies on the canvas. */
    covers(x, y) {
      const { left, right, top, bottom } = surface.getBoundingClientRect();
      return x > left && x < right && y > top && y < bottom;
    },
    holdView() {
      following = false;
    },
    aimFrom(start) {
      board.aim = start;
      board.sketches.clear();
      if (start) board.focus();
      showSelection(false);
    },
    centre() {
      const { left, top, width, height } = surface.getBoundingClientRect();
      return [left + width / 2, top + height / 2];
    },
    addState() {
      following = false;
      board.edits.addState(board.edits.freeSpot(picture.view.toScene(...board.centre())));
      bringIntoSight();
    },
    zoom(factor) {
      following = false;
      picture.view.zoomAt(factor, ...board.centre());
    },
    rename,
    bringIntoSight,
    redraw: draw,
  };
  const bar = (board.bar = inspector(editor, board));
  const paint = (board.painter = painter(editor, board));

  function fit() {
    following = true;
    picture.view.fit();
  }

  function tidy() {
    following = true;
    editor.post({ kind: "tidy" });
  }

  const ways = switches("New arrows", { "One-way": false, "Two-way": true }, (twoWay) => {
    board.edits.twoWay = twoWay;
    draw();
  });
  const boxer = button("Select", "Drag a box to select, as Shift-drag does", () => {
    board.boxing = !board.boxing;
    draw();
  });
  const tidier = button("Tidy up", "Lay the states out afresh", tidy, "T");
  const graphTools = element("div", {}, button("+ State", "Add a state", board.addState, "N"), ways, boxer, tidier);
  const asGraph = button("Graph", "Show states and arrows in place of the grid", () => {
    editor.channel.look({ as_graph: editor.scene.kind === "grid" });
  });
  const viewTools = element(
    "div",
    {},
    asGraph,
    button("−", "Zoom out", () => board.zoom(1 / ZOOM_STEP), "X"),
    button("+", "Zoom in", () => board.zoom(ZOOM_STEP), "Z"),
    button("Fit", "Show the whole model", fit, "0"),
  );
  const welcome = element(
    "div",
    { class: "mdp-welcome" },
    element("b", {}, forPointer("Double-click to add a state")),
    element("span", {}, "Then drag from its edge to draw an arrow."),
    element(
      "div",
      {},
      button("Or paint a grid", "A world of cells, walls and goals", () => editor.post({ kind: "new_grid" })),
      button("Or write a script", "State a large model by its rule", () => editor.post({ kind: "new_script" })),
    ),
  );

  let renamed;
  const renamer = input("State name", (text) => board.edits.rename(renamed, text));
  renamer.className = "mdp-renamer";
  renamer.hidden = true;
  const fitName = () => renamer.style.setProperty("--mdp-letters", renamer.value.length);
  renamer.addEventListener("input", fitName);
  renamer.addEventListener("blur", () => (renamer.hidden = true));
  renamer.addEventListener("keydown", (event) => {
    if (!["Enter", "Escape", "Tab"].includes(event.key) || event.isComposing) return;
    event.preventDefault();
    board.focus();
  });

  const stage = element("div", { class: "mdp-board" }, surface, welcome, renamer);
  const header = element("header", {}, graphTools, paint.brushes, viewTools);
  const root = element("section", { class: "mdp-canvas" }, header, stage, element("footer", {}, bar.root, paint.settings));
  header.addEventListener("click", (event) => {
    // After a click the keys go on working on the canvas; a button pressed by key keeps the focus.
    if (event.detail && event.target.matches("button")) board.focus();
  });
  bindPointer(editor, board);
  bindKeys(editor, board, root);

  /** Where a state is on the screen. */
  function place(name) {
    const { x, y } = picture.nodeBox(name);
    return picture.view.toClient(x, y);
  }

  function rename(name) {
    const [{ x, y }, { left, top }] = [place(name), stage.getBoundingClientRect()];
    renamed = name;
    renamer.show(name);
    fitName();
    renamer.style.setProperty("--mdp-middle", `${x - left}px`);
    renamer.style.top = `${y - top}px`;
    renamer.hidden = false;
    renamer.focus({ preventScroll: true });
  }

  function inSight(name) {
    const { x, y } = place(name);
    return board.covers(x, y);
  }

  function bringIntoSight(name = editor.selection.states[0] ?? board.edits.arrows()[0]?.from) {
    if (!board.edits.node(name) || inSight(name)) return;
    const [{ x, y }, [centreX, centreY]] = [place(name), board.centre()];
    picture.view.panBy(centreX - x, centreY - y);
  }

  function showSelection(reveal) {
    const { states, rows } = editor.selection;
    picture.select({ states, rows, cells: paint.cursor() ? [paint.cursor()] : [] });
    surface.classList.toggle("mdp-aiming", board.aim !== null);
    // With nothing selected, the plain keys are those of a talk.
    surface.toggleAttribute("data-takes-keys", Boolean(board.aim || states.length || rows.length));
    bar.draw();
    if (!reveal) return;
    const focus = states[0] ?? editor.data.table.rows.find((row) => row.id === rows[0])?.cells[0];
    const isDrawn = states.length ? board.edits.node(focus) : board.edits.arrows().length;
    if (editor.scene.partial && focus && !isDrawn) editor.channel.look({ state: focus, drawn: rows });
    else bringIntoSight();
  }

  function draw() {
    const { scene, data } = editor;
    const isGrid = scene.kind === "grid";
    const shape = JSON.stringify([scene.kind, scene.focus, scene.grid?.height, scene.grid?.width]);
    const typedIn = scene.nodes.filter((node) => !isGrid && !node.placed).map((node) => node.name);
    if (board.dragged) board.dragged();
    else if (scene !== drawn.scene) picture.update(scene);
    if (scene !== drawn.scene && scene.nodes.length) {
      const lost = !scene.nodes.some(({ name }) => inSight(name));
      const arrived = typedIn.some((name) => !drawn.typedIn?.includes(name) && !inSight(name));
      if (following || shape !== drawn.shape || lost || arrived) fit();
    }
    drawn = { scene, shape, typedIn };

    welcome.hidden = isGrid || scene.nodes.length > 0 || data.table.rows.length > 0;
    graphTools.hidden = isGrid;
    tidier.hidden = scene.partial;
    asGraph.hidden = !data.hasCells;
    asGraph.ariaPressed = !isGrid;
    boxer.ariaPressed = board.boxing;
    ways.show(board.edits.twoWay);
    paint.draw();
    bar.root.hidden = paint.isActive();
    showSelection(false);
  }

  function reset() {
    following = true;
    board.aim = null;
    board.edits.matchWays();
    picture.view.set({ x: 0, y: 0, zoom: 1 });
  }

  const resizing = new ResizeObserver(() => following && editor.scene?.nodes.length && fit());
  resizing.observe(surface);

  return {
    root,
    draw,
    reset,
    showSelection,
    commit: () => commitAll(root),
    destroy() {
      resizing.disconnect();
      picture.destroy();
    },
  };
}
