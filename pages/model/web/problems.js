// The box above the table: one problem at a time with its mends, else the notes. Its height never
// changes, so the table stays still under the user's hands.

import { keyedChildren } from "../../ui/controls/web/inputs.js";

export function problems(editor) {
  const { element, button, oneShot } = editor.controls;
  let at = 0;
  let shown;
  const message = element("button", { type: "button", class: "mdp-problem-message" });
  const mends = element("div");
  const rename = oneShot("", "", () => editor.post(renaming().step));
  const place = element("span");
  const pager = element("div", {}, button("‹", "Previous problem", () => turn(-1)), place, button("›", "Next problem", () => turn(1)));
  const root = element("section", { class: "mdp-problems", "aria-live": "polite" }, message, element("footer", {}, element("div", {}, rename, mends), pager));
  const listed = () => (editor.data.problems.length ? editor.data.problems : editor.data.notes);

  function turn(by) {
    at = (at + by + listed().length) % listed().length;
    shown = listed()[at];
    draw();
    message.click();
  }

  message.onclick = () => editor.select(shown.rows.length ? { rows: shown.rows } : { states: [shown.state] }, "problems");

  /** A problem is known by its row, since an edit that is on its way may change its message. */
  function mendButton([row, choice]) {
    const mend = () => editor.post({ kind: "mend", row, choice, replaced: editor.replaced.get(shown.name) ?? "" });
    return Object.assign(oneShot(choice, choice, mend), { show() {} });
  }

  /** The name that was just typed over in a cell, and the step that retypes it in all others. */
  function renaming() {
    const { column, text: new_name } = editor.typed ?? {};
    if (column !== "action") return { name: new Map(editor.data.origins).get(new_name), step: { kind: "finish_renaming", new_name } };
    const [name, names] = [editor.replaced.get(new_name), editor.data.table.rows.map(({ cells }) => cells[1])];
    const isHalfway = new_name && names.includes(name) && names.filter((each) => each === new_name).length === 1;
    return isHalfway ? { name, step: { kind: "respell_action", name, new_name } } : {};
  }

  function draw() {
    const { problemCount, summary } = editor.data;
    // The problem in sight stays there while others come and go before it.
    const same = ({ rows, name }) => shown?.rows.length && rows[0] === shown.rows[0] && name === shown.name;
    if (!same(listed()[at] ?? { rows: [] }) && listed().some(same)) at = listed().findIndex(same);
    at = Math.max(0, Math.min(at, listed().length - 1));
    shown = listed()[at];
    root.classList.toggle("mdp-has-problems", problemCount > 0);
    const [verdict, advice] = summary;
    const lines = problemCount ? [shown.message] : [element("b", {}, verdict), shown?.message ?? advice];
    message.replaceChildren(...lines);
    message.disabled = !shown?.rows.length && !shown?.state;
    keyedChildren(mends, shown?.mends.map((choice) => [shown.rows[0] ?? null, choice]) ?? [], String, mendButton);
    const offer = renaming();
    [rename.hidden, mends.hidden] = [!offer.name, Boolean(offer.name)];
    rename.textContent = rename.ariaLabel = offer.name ? `Rename ${offer.name} to ${offer.step.new_name} everywhere` : "";
    pager.hidden = listed().length < 2;
    place.textContent = `${at + 1} of ${(problemCount || listed().length).toLocaleString("en")}`;
  }

  return { root, draw };
}
