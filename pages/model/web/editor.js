// The Model page's first screen: the canvas beside the problems and the table, with one selection.

import { canvas } from "./canvas.js";
import { commitAll, controls } from "../../ui/controls/web/inputs.js";
import { problems } from "./problems.js";
import { connect, onPost } from "../../ui/sync/web/outbox.js";
import { previewScene } from "./preview.js";
import { table } from "./table.js";

export function mount(root, { figures }) {
  const channel = connect();
  const listening = new AbortController();
  const entered = new Set();
  let drawing = false;

  /** What the parts share. `data` is Python's, and `scene` has the pending edits drawn in. */
  const editor = {
    figures,
    channel,
    controls: controls(figures, channel),
    signal: listening.signal,
    selection: { states: [], rows: [] },
    replaced: new Map(), // each text typed into a cell, and what it replaced: a new parameter starts there
    /** Whether this change of a name was entered before. That lets it join two actions, which Python first refuses. */
    isRepeated(...change) {
      const key = JSON.stringify([editor.data.channel.identity, change]);
      return entered.has(key) || !entered.add(key);
    },
    typed: undefined, // the last edit's first step
    post(...steps) {
      editor.typed = steps[0];
      return channel.post(...steps);
    },
    /** `origin` names the part that the user chose it in; the others bring it into sight. */
    select({ states = [], rows = [] }, origin) {
      parts.canvas.commit();
      editor.selection = { states, rows };
      for (const [name, part] of Object.entries(parts)) part.showSelection?.(name !== origin);
    },
  };
  const parts = { canvas: canvas(editor), problems: problems(editor), table: table(editor) };
  root.className = "mdp-editor";
  root.append(parts.canvas.root, figures.element("div", {}, parts.problems.root, parts.table.root));

  function draw() {
    if (drawing) return void queueMicrotask(draw); // removing a text box commits it, which draws
    drawing = true;
    try {
      editor.scene = previewScene(editor.data.scene, channel.pending());
      root.ariaBusy = channel.pending().length > 0;
      for (const part of Object.values(parts)) part.draw();
    } finally {
      drawing = false;
    }
  }

  onPost(() => editor.data && draw(), listening.signal);

  // Nothing can be edited while the server is out of reach, since it might not come back with this model.
  const { streamlit } = figures;
  streamlit.onConnection(() => (root.inert = !streamlit.isConnected()), listening.signal);

  return {
    update(data) {
      const opened = data.channel.identity !== editor.data?.channel.identity;
      if (opened) commitAll(root);
      if (opened && editor.data) streamlit.page().scrollIntoView(); // Import lies below, on a phone far below
      channel.hear(data.channel);
      editor.data = data;
      if (opened) {
        editor.selection = { states: [], rows: [] };
        for (const part of Object.values(parts)) part.reset?.();
      }
      draw();
      if (opened && data.table.pages > 1 && data.problems[0]?.rows.length) editor.select({ rows: data.problems[0].rows });
    },
    destroy() {
      commitAll(root);
      listening.abort();
      parts.canvas.destroy();
    },
  };
}
