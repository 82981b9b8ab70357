// The model menu: a new model, the models that this browser keeps, and the examples.

import { combobox } from "../../controls/web/combobox.js";
import * as keeper from "../../sync/web/keeper.js";
import { say } from "./messages.js";

const warned = new Set();
let warning;

export function mount(root, { figures }) {
  const { element } = figures;
  const box = combobox(figures, "Model", async () => [
    ["", [{ name: "New blank model", choose: () => keeper.open({ blank: true, page: "model" }) }]],
    ["Your earlier models", toldApart(await keeper.earlierModels())],
    ["Examples", Object.entries(keeper.status.examples).map(([example, name]) => ({ name, choose: () => keeper.openExample(example) }))],
  ]);
  const badge = element("button", { class: "mdp-button mdp-not-kept", hidden: "" }, "Not kept");
  root.className = "mdp-models";
  root.append(box, badge);

  function trouble() {
    const { model, failed, mostRows } = keeper.status;
    const advice = "Use Save, Project before you close or reload this tab.";
    if (!model || model.example) return "";
    if (model.revision !== null) return failed ? `This browser cannot store your work. ${advice}` : "";
    return `This model is too large for the browser to keep (the limit is ${mostRows.toLocaleString("en")} rows). ${advice}`;
  }

  badge.onclick = () => (warning = say(trouble()));

  function showStatus() {
    const { model } = keeper.status;
    box.show(model?.name ?? "");
    badge.hidden = !trouble();
    if (!trouble()) warning?.remove();
    else if (!warned.has(model.identity) && warned.add(model.identity)) badge.click();
  }

  /** Of those with one name, the older ones are numbered. */
  function toldApart(models) {
    return models.map((model, at) => {
      const newer = models.slice(0, at).filter(({ name }) => name === model.name).length;
      const name = newer ? `${model.name} (${newer + 1})` : model.name;
      return { name, choose: model.open, extras: (redraw) => [element("small", {}, detail(model)), removeButton(name, model, redraw)] };
    });
  }

  function detail({ states, time, fleeting }) {
    const when = { day: "numeric", month: "short", hour: "2-digit", minute: "2-digit" };
    const size = `${states.toLocaleString("en")} state${states === 1 ? "" : "s"}`;
    return `${size}, ${fleeting ? "in this tab only" : new Date(time).toLocaleString(undefined, when)}`;
  }

  function removeButton(name, model, redraw) {
    const button = element("button", { "aria-label": `Remove ${name}`, tabindex: -1 }, "×");
    button.onclick = async (event) => {
      event.stopPropagation();
      if (button.textContent === "×") return void (button.textContent = "Remove for good?");
      await model.remove();
      redraw();
    };
    return button;
  }

  keeper.changes.addEventListener("change", showStatus);
  showStatus();
  return { update: keeper.hear, destroy: () => keeper.changes.removeEventListener("change", showStatus) };
}
