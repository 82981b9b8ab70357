// Panels: a title and a note over one drawer. A drawer is `(box, stage, head) => {update(content),
// showFrame(frame), picture?(), destroy?()}`; `update` is always followed by `showFrame`.

import { mountChart } from "./chart.js";
import { atFrame, element, rich } from "./dom.js";
import { standalone, withTitle } from "./export.js";
import { mountHeatmap } from "./heatmap.js";
import { mountScene } from "./scene/mount.js";
import { mountScrubber } from "./scrubber.js";
import { mountSlider } from "./slider.js";

const SMALLEST_TABLE = 0.7; // of its size; a wider one scrolls

const DRAWERS = {
  chart: mountChart,
  heatmap: mountHeatmap,
  scene: mountScenePanel,
  table: mountTable,
  text: mountText,
  tabs: mountTabs,
  scrubber: mountScrubber,
  slider: mountSlider,
};

export function mountPanel(kind, stage) {
  const title = element("h2");
  const note = element("span", { class: "mdp-note" });
  const head = element("header", {}, title, note);
  const box = element("div", { class: "mdp-box" });
  const node = element("section", { class: `mdp-panel mdp-panel-${kind}` }, head, box);
  const drawer = DRAWERS[kind](box, stage, head);
  let panel;
  return {
    node,
    kind,
    update(given) {
      panel = given;
      node.style.setProperty("--grow", panel.grow);
      node.dataset.name = panel.name;
      node.classList.toggle("mdp-grows", panel.grow > 0);
      node.classList.toggle("mdp-aside", panel.aside);
      drawer.update(panel.content);
    },
    showFrame(frame) {
      drawer.showFrame(frame);
      const words = drawer.chosen?.() ?? panel;
      title.replaceChildren(...rich(atFrame(words.title || panel.title, frame)));
      note.replaceChildren(...rich(atFrame(words.note || panel.note, frame)));
      head.hidden = !head.textContent;
    },
    async picture(name) {
      if (drawer.chosen) return drawer.picture(name);
      return panel.name === name ? withTitle(await drawer.picture(), title, stage.frames().names[stage.frame()]) : undefined;
    },
    destroy: () => drawer.destroy?.(),
  };
}

function mountScenePanel(box, stage) {
  let content, shown;
  const takesActions = () => stage.live && content.click !== "pick";
  const scene = mountScene(box, { onPick: (state, action) => stage.send({ kind: content.click, state, action }), takesActions });
  return {
    update(given) {
      const wanted = JSON.stringify({ ...given.scene, section: stage.section() ?? given.scene.section });
      content = given;
      if (wanted !== shown) scene.update(JSON.parse((shown = wanted)));
      box.classList.toggle("mdp-takes-actions", takesActions());
    },
    showFrame: (frame) => scene.showFrame(atFrame(content.overlay, frame)),
    picture: () => standalone(scene.svg),
    destroy: () => scene.destroy(),
  };
}

function mountText(box) {
  let lines;
  return {
    update: (content) => (lines = content.lines),
    showFrame: (frame) => box.replaceChildren(...atFrame(lines, frame).map((line) => element("p", {}, ...rich(line)))),
  };
}

function mountTable(box, stage) {
  let content, shown;

  /** A table that is a little too wide shrinks, since a number that is cut off reads as another. */
  function fit() {
    const table = box.firstElementChild;
    if (!table) return;
    table.style.zoom = "";
    const share = box.clientWidth / box.scrollWidth;
    if (share < 1 && share > SMALLEST_TABLE) table.style.zoom = 0.98 * share;
  }
  const resizing = new ResizeObserver(() => requestAnimationFrame(fit));
  resizing.observe(box);

  function makeRow(row) {
    const cells = row.cells.map((cell, at) => element("td", { class: `mdp-${content.align[at]}` }, ...rich(cell)));
    for (const cell of cells) cell.title = cell.textContent;
    const node = element("tr", { "aria-selected": row.chosen }, ...cells);
    if (row.swatch) {
      cells[0].prepend(element("i", { class: row.hollow ? "mdp-swatch mdp-hollow" : "mdp-swatch" }));
      cells[0].firstChild.style.color = `var(--mdp-${row.swatch})`;
    }
    if (row.message && stage.live) {
      node.tabIndex = 0;
      node.onclick = () => stage.send(row.message);
      node.addEventListener("keydown", ({ key }) => key === "Enter" && node.click());
    }
    return node;
  }

  return {
    update: (given) => (content = given),
    showFrame(frame) {
      const rows = atFrame(content.rows, frame);
      const text = JSON.stringify([content.header, content.align, rows]);
      if (text === shown) return;
      shown = text;
      const titles = content.header.map((name, at) => element("th", { class: `mdp-${content.align[at]}` }, name));
      const focused = box.contains(document.activeElement) ? document.activeElement.sectionRowIndex : undefined;
      const body = element("tbody", {}, ...rows.map(makeRow));
      box.replaceChildren(element("table", {}, element("thead", {}, element("tr", {}, ...titles)), body));
      body.rows[focused]?.focus({ preventScroll: true });
      requestAnimationFrame(fit);
    },
    destroy: () => resizing.disconnect(),
  };
}

function mountTabs(box, stage, head) {
  const switches = head.appendChild(element("div", { class: "mdp-switches", role: "tablist" }));
  let content, inner, chosen;

  return {
    update(given) {
      if (String(given.labels) !== String(content?.labels)) {
        const tab = (label) => Object.assign(element("button", { role: "tab" }, label), { onclick: () => stage.send({ tab: label }) });
        switches.replaceChildren(...given.labels.map(tab));
      }
      content = given;
    },
    showFrame(frame) {
      const at = Math.max(0, content.labels.indexOf(stage.tab()));
      if (chosen !== content.panels[at]) {
        chosen = content.panels[at];
        if (inner?.kind !== chosen.kind) {
          inner?.destroy();
          inner = mountPanel(chosen.kind, stage);
          box.replaceChildren(inner.node);
        }
        inner.update(chosen);
        [...switches.children].forEach((tab, position) => tab.setAttribute("aria-selected", position === at));
      }
      inner.showFrame(frame);
    },
    chosen: () => chosen,
    async picture(name) {
      const at = content.panels.findIndex((panel) => panel.name === name);
      if (at < 0) return undefined;
      if (content.panels[at] !== chosen) stage.send({ tab: content.labels[at] });
      await stage.plotly();
      await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
      return inner.picture(name);
    },
    destroy: () => inner?.destroy(),
  };
}
