// The canvas by keyboard. Alt with a letter presses the button that names it in its tooltip.

const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const STEP = { move: 10, far: 50, pan: 60 };

export function bindKeys(editor, board, root) {
  const { surface, picture, edits, bar, painter } = board;
  const select = (selection) => editor.select(selection, "canvas");

  /** Tab walks through the states, then the arrows, and then leaves the canvas. */
  function walk(by) {
    const { states, rows } = editor.selection;
    const { nodes, arrows } = editor.scene;
    const stops = nodes.map(({ name }) => ({ states: [name] }));
    if (!board.aim) stops.push(...arrows.map(({ row }) => ({ rows: [row] })));
    const at = stops.findIndex((stop) => (stop.states ? stop.states[0] === states[0] : stop.rows[0] === rows[0]));
    const next = board.aim ? stops.at((at + by) % stops.length) : stops[at + by];
    select(next ?? {});
    board.bringIntoSight();
    return Boolean(next);
  }

  function enter() {
    const { aim } = board;
    const { states, rows } = editor.selection;
    if (aim) {
      board.aimFrom(null);
      edits.link(aim, states.length ? { state: states[0] } : edits.freeSpot(picture.rowPoint(aim.row) ?? picture.nodeBox(aim.state)));
    } else if (states.length === 1) board.rename(states[0]);
    else if (states.length) bar.fields.ownReward.box.focus();
    else if (rows.length) bar.fields.action.box.focus();
    else if (editor.scene.kind === "graph") board.addState();
  }

  function arrowKey([dx, dy], shifted) {
    const { states, rows } = editor.selection;
    board.holdView();
    if (states.length && editor.scene.kind === "graph") {
      const step = shifted ? STEP.far : STEP.move;
      const nodes = states.map(edits.node).filter(Boolean);
      edits.move(nodes.map(({ name, x, y }) => [name, x + dx * step, y + dy * step]));
    } else if (rows.length) {
      if (dy) bar.nudge(shifted ? "probability" : "reward", -dy);
    } else picture.view.panBy(-dx * STEP.pan, -dy * STEP.pan);
  }

  /** Typing goes into the state's name, or into a field of the arrow. The key itself follows the focus. */
  function type(key) {
    const { states, rows } = editor.selection;
    if (states.length === 1 && edits.node(states[0])) board.rename(states[0]);
    else if (/[.\d]/.test(key) && edits.isBranch()) bar.fields.probability.box.focus();
    else if (rows.length) bar.fields[/[-+.\d]/.test(key) ? "reward" : "action"].box.focus();
  }

  /** Returns whether the key is used up. */
  function onCanvas(event) {
    const { key, shiftKey } = event;
    const command = (event.ctrlKey || event.metaKey) && !event.altKey;
    if (painter.isActive()) return painter.onKey(key, DIRECTIONS[key]);
    if (key === "Tab") return walk(shiftKey ? -1 : 1);
    if (key === "Escape" && board.aim) board.aimFrom(null);
    else if (key === "Escape") select({});
    else if (key === "Enter" || key === "F2") enter();
    else if (board.aim) return false;
    else if (key === "Delete" || key === "Backspace") edits.deleteSelection();
    else if (DIRECTIONS[key] && !event.altKey) arrowKey(DIRECTIONS[key], shiftKey);
    else if (command && key === "a") select({ states: editor.scene.nodes.map((node) => node.name) });
    else {
      if (!command && ([...key].length === 1 || key === "Process" || key === "Dead") && key !== " ") type(key);
      return false;
    }
    return true;
  }

  root.addEventListener("keydown", (event) => {
    event.stopPropagation(); // Streamlit has single-letter shortcuts of its own
    if (event.target.matches("input")) return;
    const shortcut = event.altKey && !event.ctrlKey && event.code.replace(/^(Key|Digit)/, "");
    const pressed = [...root.querySelectorAll("[data-key]")].find((each) => each.dataset.key === shortcut && each.offsetParent);
    if (pressed) pressed.click();
    else if (event.target === surface && event.altKey && shortcut === "R") bar.fields.ownReward.box.focus();
    else if (event.target !== surface || !onCanvas(event)) return;
    event.preventDefault();
  });
}
