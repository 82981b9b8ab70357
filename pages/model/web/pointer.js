// The canvas by mouse, pen and touch. A press is a tap until it has moved; it then becomes one kind of drag.

import { previewScene } from "./preview.js";

const SLACK = { mouse: 4, pen: 6, touch: 10 }; // pixels that a tap may move
const DOUBLE_TAP = { milliseconds: 450, pixels: 24 };
const ALIGN = 7; // pixels within which a moved state lines up with another
const MOST_REDRAWN = 150; // states and arrows; in a larger model a drag moves only an outline
const SHORTEST_LINK = 45; // beyond its own state; a link dropped nearer than that makes no new state
const PANNING = { move() {} }; // a drag that is left to `navigate`

export function bindPointer(editor, board) {
  const { surface, picture, edits, sketches } = board;
  let press, lastTap;
  const pointOf = (event) => picture.view.toScene(event.clientX, event.clientY);
  const apart = (one, other) => Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY);

  /** What is under the pointer. A state and its ring come before the arrows that cross them. */
  function hitOf({ clientX, clientY }) {
    const hits = document.elementsFromPoint(clientX, clientY).flatMap((each) => each.closest("[data-part]")?.dataset ?? []);
    const ofState = ["node", "ring"].map((wanted) => hits.find((each) => each.part === wanted)).find(Boolean);
    const { part, state, rows } = ofState ?? hits[0] ?? {};
    return { part, state, rows: rows ? rows.split(" ").map(Number) : [] };
  }

  /** The state under the pointer, else its point. */
  function targetOf(event) {
    const { state } = hitOf(event);
    return state === undefined ? pointOf(event) : { state };
  }

  function linking(from, down) {
    return {
      move: (event) => sketches.link(from, targetOf(event)),
      end(event) {
        const target = targetOf(event);
        const far = apart(event, down) > SHORTEST_LINK * Math.min(1, picture.view.get().zoom);
        if (target.state !== undefined || (far && board.covers(event.clientX, event.clientY))) edits.link(from, target);
      },
    };
  }

  /** Of a two-way line, the direction whose head is nearer. */
  function grabbedRow({ rows }, down) {
    const { x, y } = pointOf(down);
    const distance = ({ to }) => Math.hypot(edits.node(to).x - x, edits.node(to).y - y);
    return edits.arrows(rows).sort((one, other) => distance(one) - distance(other))[0].row;
  }

  function moving({ state }, down) {
    if (!editor.selection.states.includes(state)) editor.select({ states: [state] }, "canvas");
    const { nodes, arrows } = editor.scene;
    const chosen = (node) => editor.selection.states.includes(node.name);
    const [moved, still] = [nodes.filter(chosen), nodes.filter((node) => !chosen(node))];
    const [origin, held] = [pointOf(down), edits.node(state)];
    let places = [];
    let frame;
    const redraw = () => picture.update(previewScene(editor.scene, [{ kind: "move", places }]));
    if (nodes.length + arrows.length <= MOST_REDRAWN) board.dragged = redraw;
    return {
      move(event) {
        const [dx, dy] = ["x", "y"].map((axis) => {
          const at = held[axis] + pointOf(event)[axis] - origin[axis];
          const inLine = still.find((node) => Math.abs(node[axis] - at) * picture.view.get().zoom < ALIGN);
          return (inLine?.[axis] ?? at) - held[axis];
        });
        places = moved.map(({ name, x, y }) => [name, x + dx, y + dy]);
        cancelAnimationFrame(frame);
        if (board.dragged) frame = requestAnimationFrame(() => board.dragged?.());
        else sketches.moved(places, arrows);
      },
      end: () => edits.move(places),
    };
  }

  function boxing(down) {
    const corner = pointOf(down);
    const boxTo = ({ x, y }) => ({
      x: Math.min(x, corner.x),
      y: Math.min(y, corner.y),
      width: Math.abs(x - corner.x),
      height: Math.abs(y - corner.y),
    });
    return {
      move: (event) => sketches.boxes([boxTo(pointOf(event))]),
      end(event) {
        const box = boxTo(pointOf(event));
        const inside = ({ x, y }) => x >= box.x && x <= box.x + box.width && y >= box.y && y <= box.y + box.height;
        const states = editor.scene.nodes.filter(inside).map((node) => node.name);
        const rows = states.length ? [] : editor.scene.arrows.map(({ row }) => row).filter((row) => inside(picture.rowPoint(row)));
        board.boxing = false;
        editor.select({ states, rows }, "canvas");
        board.redraw();
      },
    };
  }

  function dragOf({ hit, down }) {
    if (down.button === 1 || editor.scene.kind === "grid") return PANNING;
    if (hit.part === "ring" || (hit.part === "node" && down.shiftKey)) return linking({ state: hit.state }, down);
    if (hit.state !== undefined) return moving(hit, down);
    if (board.boxing || down.shiftKey) return boxing(down);
    return hit.rows.length ? linking({ row: grabbedRow(hit, down) }, down) : PANNING;
  }

  function tap({ hit, down }) {
    const aim = board.aim;
    const twice = lastTap && down.timeStamp - lastTap.timeStamp < DOUBLE_TAP.milliseconds && apart(down, lastTap) < DOUBLE_TAP.pixels;
    lastTap = twice || aim ? null : down;
    const chosen = { states: hit.state === undefined ? [] : [hit.state], rows: hit.rows };
    if (aim) {
      board.aimFrom(null);
      edits.link(aim, targetOf(down));
    } else if (down.shiftKey || down.ctrlKey || down.metaKey) {
      const toggled = (kind) => {
        const [before, clicked] = [new Set(editor.selection[kind]), new Set(chosen[kind])];
        return [...before, ...clicked].filter((each) => before.has(each) !== clicked.has(each));
      };
      editor.select({ states: toggled("states"), rows: toggled("rows") }, "canvas");
    } else {
      editor.select(chosen, "canvas");
      if (!twice) return;
      if (chosen.states.length) board.rename(hit.state);
      else if (chosen.rows.length) board.bar.fields[hit.part === "branch" ? "probability" : "reward"].box.focus();
      else if (editor.scene.kind === "graph") edits.addState(pointOf(down));
    }
  }

  function hover({ part = "", state }) {
    surface.dataset.over = part;
    if (part === "node" || part === "ring") sketches.handle(state);
    else sketches.clear();
  }

  /** End the press, and return it. */
  function release() {
    const ended = press;
    const wasMoving = board.dragged;
    press = board.dragged = undefined;
    sketches.clear();
    if (wasMoving) picture.update(editor.scene);
    return ended;
  }

  surface.addEventListener("pointerdown", (down) => {
    if (down.button > 1) return;
    const hit = hitOf(down);
    board.focus();
    surface.setPointerCapture(down.pointerId);
    release();
    if (!down.isPrimary) return;
    const painting = board.painter.isActive() && down.button === 0;
    press = { hit, down, drag: painting ? board.painter.stroke(down) : undefined };
    if (!press.drag) board.holdView();
  });

  surface.addEventListener("pointermove", (event) => {
    if (press && apart(event, press.down) > SLACK[event.pointerType]) press.drag ??= dragOf(press);
    if (press?.drag) press.drag.move(event);
    else if (board.aim) sketches.link(board.aim, targetOf(event));
    else if (!event.buttons) hover(hitOf(event));
  });

  surface.addEventListener("pointerleave", () => hover({}));

  surface.addEventListener("pointerup", (event) => {
    const ended = release();
    if (ended?.drag) ended.drag.end?.(event);
    else if (ended) tap(ended);
  });

  surface.addEventListener("pointercancel", release);

  // The mouse events that follow a tap would take the focus from the text box that the tap opened.
  surface.addEventListener("mousedown", (event) => event.preventDefault());
  surface.addEventListener("keydown", ({ key }) => key === "Escape" && release());

  // A plain wheel scrolls the page.
  const navigates = (event, pointers) => (pointers ? pointers > 1 || press?.drag === PANNING : event.ctrlKey || event.metaKey);
  editor.figures.navigate(surface, picture.view, navigates, board.holdView);
}
