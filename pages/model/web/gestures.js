// The Gestures panel: how to do each thing by pointer and by key.

const GESTURES = [
  ["Add a state", "Double-click blank space", "Enter, or Alt+N"],
  ["Draw an arrow", "Drag from a state’s edge, or Shift-drag. End on blank space for a new state, on itself for a loop", "Alt+A, Tab to the target, Enter"],
  ["Draw both ways", "Choose Two-way first, or press ⇄ on an arrow", "Alt+B"],
  ["Add an outcome", "Drag from an arrow or its dot to a state", "Alt+O, Tab to the target, Enter"],
  ["Select", "Click. For several: Shift-click, Shift-drag, or Select and drag", "Tab, Shift+Tab, Ctrl+A"],
  ["Move", "Drag a state", "Arrow keys; further with Shift"],
  ["Rename", "Double-click a state, or retype it in the table", "Enter, or just type"],
  ["Start, goal, a state’s reward", "Select a state and use the bar below", "Alt+S, Alt+G, Alt+R"],
  ["Action, probability, reward", "Select an arrow and use the bar below", "Enter, or just type"],
  ["Nudge", "The small arrows beside a number", "↑ ↓ for the reward; with Shift, the probability"],
  ["Delete", "Delete in the bar, or × on a row", "Delete or Backspace; in the table, Ctrl+Shift+Delete"],
  ["Type in the table", "Click a cell. Paste one cell or thousands of rows", "Tab, Enter and the arrow keys; F2 to edit, Escape to go back"],
  ["Open a matrix or a map", "Paste it in the table, or under Import", "Ctrl+V"],
  ["Select cells", "Drag or Shift-click; click a row’s number or a column’s title", "Shift and the arrow keys; with Ctrl, to the end"],
  ["Copy, fill or clear them", "Copy and Fill down, under the table", "Ctrl+C, Ctrl+X, Delete; Ctrl+D fills down, Ctrl+Enter with what you type"],
  ["Pan, zoom, fit", "Drag blank space; pinch, or Ctrl and the wheel", "Arrow keys; Alt+Z, Alt+X, Alt+0"],
  ["Centre a large model", "Select a state and press Centre", "Alt+C"],
  ["Tidy up", "Tidy up", "Alt+T"],
  ["Paint a grid", "Choose a brush, then click or drag", "Arrow keys, then Space"],
  ["Undo, redo", "The top bar", "Ctrl+Z; Ctrl+Shift+Z or Ctrl+Y"],
];

export function mount(root, { figures: { element } }) {
  const head = element("tr", {}, ...["", "Mouse or touch", "Keyboard"].map((title) => element("th", {}, title)));
  const rows = GESTURES.map(([task, ...ways]) => element("tr", {}, element("th", {}, task), ...ways.map((way) => element("td", {}, way))));
  root.append(element("table", { class: "mdp-gestures" }, head, ...rows));
  return { update() {}, destroy() {} };
}
