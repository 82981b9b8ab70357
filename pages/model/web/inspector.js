// The bar under the canvas. It edits what is selected, or says what can be done.

import { capital, forPointer } from "../../ui/controls/web/inputs.js";

const HINTS = {
  graph: "Double-click to add a state. Drag a state’s edge to link it. Drag an arrow to add an outcome.",
  partial: "Part of a large model. Click a state and choose Centre, or find one under the table.",
  grid: "Click a cell to mark it as the start or a goal. Its moves are in the table.",
  state: "Click the state that the arrow leads to, or blank space for a new one. By keys: Tab, then Enter.",
  row: "Click the state that this action may also lead to, or blank space for a new one.",
};

export function inspector(editor, board) {
  const { element, button, field } = editor.controls;
  const { edits } = board;
  const names = () => editor.selection.states;
  const ids = () => editor.selection.rows;
  const nodes = () => editor.scene.nodes.filter((node) => names().includes(node.name));
  const mark = (marks) => editor.post({ kind: "mark_states", names: names(), ...marks });
  const remover = () => button("Delete", "Delete the selection (Delete)", edits.deleteSelection);
  let shownSelection;

  const name = field("Name", (text) => edits.rename(names()[0], text));
  const ownReward = field("Reward", (reward) => mark({ reward }));
  const setStart = () => editor.post({ kind: "set_starts", weights: Object.fromEntries(names().map((each) => [each, "1"])) });
  const start = button("Start", "Start here. Several selected states share the start", setStart, "S");
  const goal = button("Goal", "Arriving here ends the episode", () => mark({ goal: !nodes().every((node) => node.goal) }), "G");
  const areAlike = () => nodes().every((node) => node.alike && node.alike === nodes()[0].alike);
  const alike = button("Look alike", "A learner cannot tell these states apart", () => editor.post({ kind: "mark_alike", names: names(), alike: !areAlike() }));
  const linker = button("+ Arrow", "Draw an arrow from here", () => board.aimFrom({ state: names()[0] }), "A");
  const centre = button("Centre", "Show the states around this one", () => editor.channel.look({ state: names()[0] }), "C");
  const ofStates = element("div", {}, name, ownReward, start, goal, alike, linker, centre, remover());

  const nudge = (column, steps) => editor.post({ kind: "nudge", ids: ids(), column, steps });
  function numberField(title, column) {
    const type = (text, before) => {
      editor.replaced.set(text, before);
      editor.post({ kind: "set_cells", ids: ids(), column, text });
    };
    return field(title, type, (steps) => nudge(column, steps));
  }
  const action = field("Action", (text) => editor.post({ kind: "rename_action", ids: ids(), name: text, join: editor.isRepeated(ids(), text) }));
  for (const each of [name, action]) each.classList.add("mdp-wide");
  const probability = numberField("Probability", "probability");
  const reward = numberField("Reward", "reward");
  const brancher = button("+ Outcome", "Let this action lead to one more state", () => board.aimFrom({ row: ids()[0] }), "O");
  const twoWay = button("⇄", "Both ways", edits.toggleTwoWay, "B");
  const ofArrows = element("div", {}, action, probability, reward, brancher, twoWay, remover());

  const hint = element("span", { class: "mdp-note" });
  const cancel = button("Cancel", "Draw nothing (Escape)", () => board.aimFrom(null));
  const root = element("div", { class: "mdp-inspector" }, hint, cancel, ofStates, ofArrows);
  root.addEventListener("click", (event) => event.detail && event.target.matches("button") && board.focus());
  root.addEventListener("keydown", ({ key, target, isComposing }) => {
    if (key === "Escape" || (key === "Enter" && target.matches("input") && !isComposing)) board.focus();
  });

  /** Show the value that all of `values` share. */
  function show(box, values, placeholder, anew) {
    const shared = new Set(values).size === 1;
    box.show(shared ? values[0] : "", shared ? placeholder : "mixed", anew);
  }

  function drawStates(chosen, anew) {
    const { stateRewards, rules, noun } = editor.data;
    const rewards = new Map(stateRewards);
    const goals = chosen.every((node) => node.goal);
    name.hidden = chosen.length > 1;
    name.show(chosen[0].name, "", anew);
    ownReward.rename(capital(noun));
    ownReward.title = goals ? "Paid for arriving here" : "Paid for leaving here, by moves that have none of their own";
    const inherited = (goals ? rules.goal_reward : rules.step_reward) || "0";
    show(ownReward, chosen.map((node) => rewards.get(node.name) ?? ""), inherited, anew);
    start.ariaPressed = chosen.every((node) => node.start);
    goal.ariaPressed = goals;
    alike.ariaPressed = areAlike();
    alike.hidden = chosen.length < 2 && !areAlike();
    linker.hidden = chosen.length > 1 || editor.scene.kind === "grid";
    centre.hidden = chosen.length > 1 || !editor.scene.partial;
  }

  function drawArrows(chosen, anew) {
    const hints = chosen.length === 1 ? editor.data.table.rows.find((row) => row.id === chosen[0].row)?.hints : null;
    const typed = (column) => chosen.map((arrow) => arrow.typed?.[column] ?? "");
    show(action, typed("action"), hints?.[1], anew);
    show(probability, typed("probability"), hints?.[3], anew);
    show(reward, typed("reward"), hints?.[4], anew);
    reward.rename(capital(editor.data.noun));
    probability.hidden = chosen.length > 1;
    brancher.hidden = new Set(chosen.map((arrow) => JSON.stringify([arrow.from, arrow.choice]))).size > 1;
    twoWay.hidden = !edits.isTwoWay() && !edits.canGoBack();
    twoWay.ariaPressed = edits.isTwoWay();
  }

  function draw() {
    const [states, arrows] = board.aim ? [[], []] : [nodes(), edits.arrows()];
    const anew = shownSelection !== editor.selection;
    shownSelection = editor.selection;
    ofStates.hidden = !states.length;
    ofArrows.hidden = states.length > 0 || !arrows.length;
    hint.hidden = states.length + arrows.length > 0;
    cancel.hidden = !board.aim;
    if (states.length) drawStates(states, anew);
    else if (arrows.length) drawArrows(arrows, anew);
    const situation = editor.scene.partial ? "partial" : editor.scene.kind;
    hint.textContent = forPointer(HINTS[board.aim ? Object.keys(board.aim)[0] : situation]);
  }

  return { root, draw, nudge, fields: { action, probability, reward, ownReward } };
}
