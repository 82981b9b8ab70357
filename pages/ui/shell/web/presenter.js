// The slide's line above the page, and Present: the picture alone in large type, driven by keys or a clicker.
// It stands outside Streamlit's page and is made once, so it outlives a page switch. See presenting.py.

import { open } from "../../sync/web/keeper.js";
import { connect } from "../../sync/web/outbox.js";
import { codeScreen } from "./share.js";

const GAMMA_STEP = 0.01;
const TAKES_KEYS = "input:not([type=range], [type=checkbox]), textarea, select, [data-takes-keys]";

let presenter;

export function mount(_root, host) {
  presenter ??= makePresenter(host.figures);
  return { update: (data) => presenter.update(data, host.send), destroy() {} };
}

function makePresenter({ element, clickerKeys, obeyKey, previews, streamlit, KEYS_HINT }) {
  const channel = connect();
  const { classList } = document.documentElement;
  const isOn = () => classList.contains("mdp-presenting");
  let data, askForCode;

  const button = (text, label, onclick) => Object.assign(element("button", { class: "mdp-small-button", title: label }, text), { onclick });
  const text = element("p");
  const back = button("Back", "The slide before", () => advance(-1, true));
  const again = button("", "Show this slide again", () => channel.post({ kind: "show_slide", at: data.slide.at }));
  const next = button("", "The next slide", () => advance(1, true));
  const close = button("Close", "The slides stay in the Talk menu", () => channel.post({ kind: "close_slide" }));
  next.classList.add("mdp-onward");
  const line = element("header", { class: "mdp-line", role: "region", "aria-label": "Slide", hidden: "" }, text, element("div", {}, back, again, next, close));
  const [gamma, place] = [element("b"), element("span")];
  const hint = element("span", {}, `${KEYS_HINT} · ↑ ↓ move γ · Q shows the link`);
  const code = codeScreen(element);
  document.body.prepend(line);
  document.body.append(element("footer", { class: "mdp-presenter" }, gamma, place, hint, button("Leave", "Esc", stop)), code);
  new ResizeObserver(() => document.body.style.setProperty("--mdp-line", `${line.offsetHeight}px`)).observe(line);

  function start() {
    classList.add("mdp-presenting");
    document.activeElement.blur();
    // Phones and embedded pages may refuse; the page then fills the window.
    document.documentElement.requestFullscreen?.().catch(() => {});
    channel.post({ kind: "begin" });
  }

  function stop() {
    classList.remove("mdp-presenting");
    if (document.fullscreenElement) document.exitFullscreen();
  }

  function advance(by, whole = false) {
    if (by > 0 && data.slide?.then && !channel.pending().length) open(data.slide.then);
    else channel.post({ kind: "advance", by, whole });
  }

  function moveGamma(by) {
    const from = [previews.value("γ", channel.pending()), data.gamma].find(Number.isFinite);
    channel.post({ kind: "turn", values: { γ: Math.max(0, Math.min(1, Number((from + by).toFixed(2)))) } });
  }

  function showCode() {
    code.fill({});
    code.showModal();
    askForCode(true);
  }
  code.addEventListener("close", () => askForCode(false));

  const shown = () => document.querySelector(".st-key-stage .mdp-stage");
  const clicker = clickerKeys(shown, { advance, jump: (end) => channel.post({ kind: "jump", end }) });
  const paging = { PageDown: clicker.PageDown, PageUp: clicker.PageUp };
  const hide = () => code.close();

  /** What is being typed or drawn keeps the plain keys. */
  function keysAt(target) {
    if (code.open) return { Q: hide, "Alt+Q": hide, Escape: hide, PageDown: hide, PageUp: hide, ArrowRight: hide, ArrowLeft: hide };
    const always = { "Alt+P": isOn() ? stop : start, "Alt+Q": showCode, ...((isOn() || data.own) && paging) };
    const leaving = isOn() && !target.closest?.(".mdp-board, .mdp-inspector") && { Escape: stop };
    if (target.closest?.(TAKES_KEYS)) return { ...always, ...leaving };
    const gammaKeys = { ArrowUp: () => moveGamma(GAMMA_STEP), ArrowDown: () => moveGamma(-GAMMA_STEP) };
    return { ...always, ...(isOn() ? { ...clicker, ...gammaKeys, Q: showCode, Escape: stop } : { P: start }) };
  }

  addEventListener("keydown", (event) => obeyKey(event, keysAt(event.target)), { capture: true });
  document.addEventListener("click", ({ target }) => "mdpPresent" in target.dataset && start(), { capture: true });
  document.addEventListener("fullscreenchange", () => document.fullscreenElement || stop());

  return {
    update(given, send) {
      channel.hear(given.channel);
      if (data && given.slide && given.slide.at !== data.slide?.at) streamlit.page().scrollIntoView();
      [data, askForCode] = [given, send];
      const { slide, count, own } = data;
      line.hidden = !slide && !own;
      text.textContent = slide ? slide.text : `A talk of ${count} slide${count === 1 ? "" : "s"}.`;
      place.textContent = slide ? `${slide.at + 1} / ${count}` : "";
      again.textContent = `${data.away ? "Return to " : ""}${place.textContent}`;
      next.textContent = !slide ? "Start" : !own && !slide.at ? "Take the tour" : "Next";
      next.hidden = slide?.at === count - 1 && !slide.then;
      back.hidden = !slide?.at;
      again.hidden = close.hidden = !slide;
      gamma.textContent = data.gammaText;
      code.fill(data.code ?? {});
    },
  };
}
