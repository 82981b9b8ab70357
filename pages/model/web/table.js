// The table: one page of rows, typed in like a spreadsheet, with a blank row at the end.

import { capital, keyedChildren } from "../../ui/controls/web/inputs.js";
import { newRowId } from "../../ui/sync/web/outbox.js";
import { COLUMNS, previewRows } from "./preview.js";
import { range } from "./range.js";

const TITLES = ["State", "Action", "Next state", "Probability", "Reward"];
const BLANK_ROW = ["from", "", "to"];
const LONGEST_IN_A_LINE = 9; // letters; a longer name is wrapped
const MOST_KEPT = 100;
const SEARCH_DELAY = 250;

export function table(editor) {
  const { element, button, oneShot, input } = editor.controls;
  const { channel } = editor;
  let blankIds = [newRowId()]; // rows that Python has not been told of; the last has never been typed in
  let homeColumn = 0; // where Enter returns to after a run of Tabs
  let revealing = false;
  let searchTimer;

  const titles = TITLES.map((title) => element("th", { scope: "col" }, title));
  const body = element("tbody");
  const head = element("thead", {}, element("tr", {}, element("td"), ...titles, element("td")));
  const scroller = element("div", { class: "mdp-rows-scroller" }, element("table", {}, head, body));
  const search = element("input", { type: "search", placeholder: "Find a state", "aria-label": "Find", title: "A state’s name, or a part of any state or action" });
  const caption = element("span");
  const pagers = [button("‹", "Previous rows", () => turn(-1)), button("›", "Next rows", () => turn(1))];
  const cells = range(editor, head, body, typing);
  const root = element("section", { class: "mdp-rows" }, scroller, element("footer", {}, search, cells.tools, caption, ...pagers));

  function look(changes) {
    channel.look({ table_page: 0, reveal: null, keep: [], ...changes });
    scroller.scrollTop = 0;
  }

  function turn(by) {
    const { page, pages } = editor.data.table;
    look({ table_page: (page + by + pages) % pages });
  }

  search.oninput = () => {
    clearTimeout(searchTimer);
    searchTimer = setTimeout(() => {
      look({ search: search.value, state: null });
      const name = search.value.trim();
      if (editor.scene.nodes.some((node) => node.name === name)) editor.select({ states: [name] }, "table");
    }, SEARCH_DELAY);
  };

  function keepInSight(ids) {
    const { keep = [] } = channel.view();
    channel.look({ keep: [...new Set([...keep, ...ids])].slice(-MOST_KEPT) }, true);
  }

  /** The step that types a text into rows. An action's rows may be retyped one by one. */
  function typing(rows, column, text) {
    const ids = rows.map((row) => row.key);
    const join = editor.isRepeated(rows.map(({ saved }) => [saved[0], saved[column]]), column, text);
    keepInSight(ids);
    return { kind: "set_cells", ids, column: COLUMNS[column], text, join };
  }

  function type(row, column, text, before) {
    const id = row.key;
    editor.replaced.set(text, before);
    if (!blankIds.includes(id)) return editor.post(typing([row], column, text));
    keepInSight([id]);
    blankIds = blankIds.filter((other) => other !== id);
    editor.post({ kind: "add_rows", rows: [COLUMNS.map((_, at) => (at === column ? text : ""))], ids: [id] });
  }

  function makeRow({ id }) {
    const boxes = TITLES.map((title, at) => input(title, (text, before) => type(row, at, text, before)));
    const line = element("th", { scope: "row" });
    const remove = oneShot("×", "Delete the row", () => editor.post({ kind: "delete_rows", ids: [id] }));
    remove.tabIndex = -1;
    const row = element("tr", {}, line, ...[...boxes, remove].map((each) => element("td", {}, each)));
    return Object.assign(row, {
      boxes,
      show({ line: number = "", cells: saved, hints = [], problem, unused, blank }) {
        const complete = saved[0] && saved[2];
        const placeholders = blank ? BLANK_ROW : complete ? hints : [];
        Object.assign(row, { saved, blank });
        for (const [at, box] of boxes.entries()) box.show(saved[at], placeholders[at]);
        for (const box of boxes) wrap(box);
        line.textContent = blank ? "+" : number.toLocaleString("en");
        row.title = problem ?? (unused ? `This row is never taken: ${unused}.` : "");
        row.classList.toggle("mdp-wrong", Boolean(problem));
        row.classList.toggle("mdp-unused", Boolean(unused));
        remove.hidden = Boolean(blank);
      },
    });
  }

  /** A text box has one line, so its cell shows a long text in several, until the box has the focus. */
  function wrap({ value, placeholder, parentElement: { dataset } }) {
    const text = value || placeholder;
    if (text.length <= LONGEST_IN_A_LINE) delete dataset.long;
    else if (dataset.long !== text) dataset.long = text;
  }

  /** The row and the column of the text box that an event happened in. */
  function cellOf({ target }) {
    const row = target.closest("tr");
    return [row, row.boxes.indexOf(target)];
  }

  body.addEventListener("input", (event) => {
    wrap(event.target);
    if (cellOf(event)[0].key !== blankIds.at(-1)) return;
    blankIds.push(newRowId());
    draw();
  });

  body.addEventListener("focusin", (event) => {
    const [row, column] = cellOf(event);
    if (column < 0) return;
    const tabbed = row.boxes[column - 1] === event.relatedTarget;
    if (!tabbed) homeColumn = column;
    revealing = false;
    if (String(editor.selection.rows) !== String(row.key)) editor.select({ rows: [row.key] }, "table");
  });

  body.addEventListener("keydown", (event) => {
    const [row, column] = cellOf(event);
    if (column < 0 || event.isComposing) return;
    const { selectionStart, selectionEnd, value } = event.target;
    const command = event.ctrlKey || event.metaKey;
    const [above, below] = [row.previousElementSibling, row.nextElementSibling];
    const moves = {
      Enter: event.shiftKey ? above?.boxes[column] : below?.boxes[homeColumn],
      ArrowUp: above?.boxes[column],
      ArrowDown: below?.boxes[column],
      ArrowLeft: selectionStart === 0 && !event.shiftKey && row.boxes[column - 1],
      ArrowRight: [0, value.length].includes(selectionStart) && selectionEnd === value.length && row.boxes[column + 1],
      Delete: command && event.shiftKey && below?.boxes[column],
    };
    if (event.key === "F2") event.target.setSelectionRange(value.length, value.length);
    if (!moves[event.key]) return;
    event.preventDefault();
    moves[event.key].focus();
    if (event.key === "Delete") editor.post({ kind: "delete_rows", ids: [row.key] });
  });

  body.addEventListener("paste", (event) => {
    const chosen = cells.chosen();
    const [row, column] = chosen ? [chosen.rows[0], chosen.columns[0]] : cellOf(event);
    const text = event.clipboardData.getData("text/plain");
    const several = /[\t\n\r]/.test(text.replace(/[\r\n]+$/, ""));
    const { selectionStart, selectionEnd, value } = event.target;
    const wholeRow = !chosen && column === 0 && selectionEnd - selectionStart === value.length && /[,;].*[,;]/.test(text);
    if (column < 0 || !(several || wholeRow || chosen)) return;
    event.preventDefault();
    event.target.commit();
    if (chosen && !several) return cells.fill(() => text.trim());
    const keys = [...body.children].map((each) => each.key);
    const ids = keys.slice(keys.indexOf(row.key)).filter((id) => !blankIds.includes(id));
    editor.post({ kind: "paste_text", text, column, ids, onward: !channel.view().search, join: editor.isRepeated(ids[0], column, text) });
  });

  function showSelection(reveal) {
    const { rows, states } = editor.selection;
    const chosen = [...body.children].filter((row) => {
      const selected = rows.includes(row.key) || states.includes(row.boxes[0].value);
      row.classList.toggle("mdp-selected", selected);
      return selected;
    });
    const wanted = rows[0] ?? states[0];
    const isPart = editor.data.table.pages > 1 || Boolean(channel.view().search);
    if (reveal && wanted !== undefined && !chosen.length && isPart) {
      search.value = "";
      channel.look({ search: "", state: editor.scene.focus, table_page: editor.data.table.page, reveal: wanted });
    }
    revealing ||= reveal;
    if (!revealing || !chosen.length) return;
    revealing = false;
    // Not scrollIntoView, which would scroll the page too.
    const { offsetTop: top, offsetHeight: height } = chosen[0];
    const hidden = top < scroller.scrollTop + height || top + height > scroller.scrollTop + scroller.clientHeight;
    if (hidden) scroller.scrollTop = top - scroller.clientHeight / 3;
  }

  function draw() {
    const { table: part, noun } = editor.data;
    const inUse = (id) => [...body.children].some((row) => row.key === id && row.matches(":focus-within"));
    blankIds = blankIds.filter((id, at) => at === blankIds.length - 1 || inUse(id));
    if (!blankIds.length) blankIds = [newRowId()];
    const blanks = blankIds.map((id) => ({ id, cells: COLUMNS.map(() => ""), blank: true }));
    keyedChildren(body, [...previewRows(part.rows, channel.pending()), ...blanks], (row) => row.id, makeRow);
    titles[4].textContent = capital(noun);
    caption.textContent = part.caption;
    const widest = Math.max(99, ...part.rows.map((row) => row.line)).toLocaleString("en");
    root.style.setProperty("--mdp-line-digits", widest.length);
    for (const pager of pagers) pager.hidden = part.pages < 2;
    cells.draw();
    showSelection(false);
  }

  function reset() {
    search.value = channel.view().search ?? "";
    scroller.scrollTop = 0;
  }

  return { root, draw, showSelection, reset };
}
