// The edits that can be made on the canvas, whether by pointer, key or button.

import { newRowId } from "../../ui/sync/web/outbox.js";

const ROOM = 120; // between a new state and the others

export function canvasEdits(editor) {
  const node = (name) => editor.scene.nodes.find((each) => each.name === name);
  const arrows = (ids = editor.selection.rows) => editor.scene.arrows.filter((arrow) => ids.includes(arrow.row));
  const between = (from, to) => editor.scene.arrows.filter((arrow) => arrow.from === from && arrow.to === to);
  const arrowStep = (state, next_state) => ({ kind: "add_arrow", state, next_state, ids: [newRowId()] });

  /** States that the layout placed are pinned by the same edit, so that nothing moves by itself. */
  function post(...steps) {
    const loose = editor.scene.kind === "graph" ? editor.scene.nodes.filter((each) => !each.placed) : [];
    const places = loose.map(({ name, x, y }) => [name, x, y]);
    editor.post(...(places.length ? [{ kind: "move", places }] : []), ...steps);
  }

  /** Post steps that add rows, keep those in the table's sight, and return their ids. */
  function postRows(steps) {
    const added = steps.flatMap((step) => step.ids ?? []);
    editor.channel.look({ keep: added, drawn: editor.scene.partial ? added : [] }, true);
    post(...steps);
    return added;
  }

  function stateStep({ x, y }) {
    const taken = editor.scene.nodes.map(({ name }) => (/^\d{1,9}$/.test(name) ? Number(name) + 1 : 0));
    const name = String(Math.max(editor.data.freeNumber, ...taken));
    return { kind: "add_state", name, x: Math.round(x), y: Math.round(y) };
  }

  return {
    node,
    arrows,
    twoWay: false,

    /** The nearest spot to `centre` that has room for a state, on a spiral. */
    freeSpot(centre) {
      for (let turn = 0; ; turn++) {
        const reach = ROOM * 0.5 * Math.sqrt(turn);
        const [x, y] = [centre.x + 1.4 * reach * Math.cos(2.4 * turn), centre.y + reach * Math.sin(2.4 * turn)];
        if (editor.scene.nodes.every((each) => Math.hypot(each.x - x, each.y - y) >= ROOM)) return { x, y };
      }
    },

    addState(point) {
      const step = stateStep(point);
      if (editor.scene.partial) editor.channel.look({ state: step.name }, true);
      post(step);
      editor.select({ states: [step.name] }, "canvas");
    },

    /** From `{state}` a new arrow, from `{row}` a new outcome; to `{state}`, or to a new state at `{x, y}`. */
    link(from, to) {
      const steps = to.state === undefined ? [stateStep(to)] : [];
      const target = to.state ?? steps[0].name;
      const isNew = steps.length > 0;
      if (from.state === undefined) {
        steps.push({ kind: "add_outcome", row: from.row, next_state: target, ids: [newRowId()] });
      } else {
        const back = this.twoWay && target !== from.state && !between(target, from.state).length;
        if (!back || !between(from.state, target).length) steps.push(arrowStep(from.state, target));
        if (back) steps.push(arrowStep(target, from.state));
      }
      if (editor.scene.partial) editor.channel.look({ state: from.state ?? arrows([from.row])[0]?.from }, true);
      const rows = postRows(steps);
      editor.select(isNew && from.state !== undefined ? { states: [target] } : { rows }, "canvas");
    },

    /** Whether the selection is two opposite arrows. */
    isTwoWay() {
      const [one, other, third] = arrows();
      return Boolean(other) && !third && one.from === other.to && one.to === other.from && one.from !== one.to;
    },

    /** Whether the selection is one of an action's several outcomes. */
    isBranch() {
      const [one, other] = arrows();
      const isFellow = (arrow) => arrow !== one && arrow.from === one.from && arrow.choice === one.choice;
      return Boolean(one?.choice) && !other && editor.scene.arrows.some(isFellow);
    },

    /** New arrows go both ways in a model whose arrows all do. */
    matchWays() {
      const { arrows: all } = editor.data.scene;
      const pairs = new Set(all.map(({ from, to }) => JSON.stringify([from, to])));
      this.twoWay = all.length > 0 && all.every(({ from, to, name }) => !name && pairs.has(JSON.stringify([to, from])));
    },

    canGoBack() {
      const [one, other] = arrows();
      return Boolean(one) && !other && !this.isBranch() && !between(one.to, one.from).length;
    },

    toggleTwoWay() {
      const [one, other] = arrows();
      if (other) post({ kind: "delete_rows", ids: [other.row] });
      editor.select({ rows: [one.row, ...(other ? [] : postRows([arrowStep(one.to, one.from)]))] }, "canvas");
    },

    move(places) {
      post({ kind: "move", places: places.map(([name, x, y]) => [name, Math.round(x), Math.round(y)]) });
    },

    rename(name, new_name) {
      const follows = new_name && !node(new_name) && editor.selection.states.includes(name);
      if (editor.scene.focus === name && follows) editor.channel.look({ state: new_name }, true);
      if (follows) editor.selection = { states: [new_name], rows: [] };
      post({ kind: "rename_state", name, new_name });
    },

    deleteSelection() {
      const { states, rows } = editor.selection;
      const steps = [];
      if (rows.length) steps.push({ kind: "delete_rows", ids: rows });
      if (states.length) steps.push({ kind: "delete_states", names: states });
      editor.select({}, "canvas");
      if (steps.length) post(...steps);
    },
  };
}
