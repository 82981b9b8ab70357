// The browser's end of keeping.py. It stores what each run reports, opens kept work and links on arrival,
// and hands the open model to a new session when the server's is lost. Its state outlives a page switch.

import { isAheadOf, noteKept } from "./outbox.js";
import * as browserStore from "./store.js";

const LINK = "#model=";
const LONG_MESSAGE = 20_000; // Streamlit repeats the last message with every action, so a long one is cleared

const copies = new Map(); // by identity: {content, revision} as received, and {id, stored} in the store
const heads = new Map(); // by example: its settings and views when it was last open
const { promise: connected, resolve: connect } = deferred();
let streamlit, channel, news, waiting, linked, launched;
let arrived = false;
let saving = Promise.resolve();

export const status = { examples: {}, model: undefined, failed: false, mostRows: 0 };
export const changes = new EventTarget();

function deferred() {
  const made = {};
  made.promise = new Promise((resolve) => (made.resolve = resolve));
  return made;
}

const openModel = () => news.models.at(-1);
const copyOf = ({ identity }) => copies.get(identity) ?? copies.set(identity, {}).get(identity);
const version = ({ revision, head }) => `${revision} ${head}`;

export function mount(_root, host) {
  return {
    update(data) {
      if (data.models) return hear(data);
      streamlit = host.figures.streamlit;
      channel = { send: host.send, fromFile: data.fromFile };
      status.examples = data.examples;
      connect();
    },
    destroy() {},
  };
}

/** Resolves once Python has handled the message, or a later one. */
function send(request) {
  const done = waiting?.done ?? deferred();
  waiting = { done, message: { ...waiting?.message, ...request, visit: news.visit, nonce: Math.random() } };
  channel.send(waiting.message);
  return done.promise;
}

/** Take in what a run reports. */
export async function hear(heard) {
  await connected;
  const first = !news;
  if (!first && heard.visit !== news.visit) return waiting?.message.resume || offerToResume();
  if (!first && heard.number <= news.number) return;
  news = heard;
  heads.set(openModel().example, openModel().head);
  for (const { identity, content, revision } of news.models) {
    if (content) Object.assign(copyOf({ identity }), { content, revision });
  }
  if (waiting?.message.nonce === news.handled) {
    const { done, message } = waiting;
    waiting = undefined;
    // The run after a takeover also applies the edits that were on their way.
    if (message.resume || JSON.stringify(message).length > LONG_MESSAGE) send({});
    done.resolve();
  }
  changes.dispatchEvent(new Event("news"));
  if (first) await arrive();
  if (arrived) keep();
}

async function arrive() {
  watchConnection();
  streamlit.shareColourScheme();
  streamlit.closeDrawerOnChoice();
  if (channel.fromFile) launched = openModel();
  const first = openModel();
  const asked = new URLSearchParams(location.search).get("example") === (first.example ?? false);
  const interrupted = await finishCommands().catch(() => false);
  const [{ type }] = performance.getEntriesByType("navigation");
  let opened = interrupted && type === "reload";
  opened ||= (await followLink()) || (asked && (!interrupted || (await open({ example: first.example, head: first.head }))));
  if (!opened && !interrupted) await restore().catch(() => (status.failed = true));
  arrived = true;
  reveal(news.handled !== null);
}

/** The page is hidden until it shows the right model (see menus.css). */
async function reveal(replaced) {
  const frame = () => new Promise(requestAnimationFrame);
  const busy = () => streamlit.isRunning() && !document.querySelector(".mdp-job");
  if (replaced) {
    while (busy()) await frame();
    await frame();
    await frame();
  }
  document.body.classList.add("mdp-arrived");
}

async function followLink() {
  const { hash } = location;
  if (!hash.startsWith(LINK) || hash === linked?.hash) return false;
  const opened = await open({ link: hash.slice(LINK.length) });
  linked = opened ? { hash, ...openModel() } : undefined;
  if (!opened) history.replaceState(history.state, "", location.pathname + location.search);
  return opened;
}

/** The tab may have been left with commands on their way. Resolves to whether it was, once they are obeyed. */
async function finishCommands() {
  const place = browserStore.marked(sessionStorage);
  if (!place || !isAheadOf(place) || !(await reopen(place, { identity: place.identity, acknowledged: place.acknowledged }))) return false;
  while (isAheadOf(openModel())) await new Promise((resolve) => changes.addEventListener("news", resolve, { once: true }));
  return true;
}

async function restore() {
  const place = browserStore.marked(sessionStorage) ?? (launched ? null : browserStore.marked(localStorage));
  if (!place || (launched && place.launched && place.revision !== launched.revision)) return;
  const isOpen = place.example ? place.example === openModel().example && place.head === openModel().head : version(place) === version(openModel());
  if (!isOpen) await reopen(place);
}

/** The tab's own text comes first, since another tab may have changed or removed the entry. */
async function reopen({ example, head, id, revision, text, ids, origins }, numbering = {}) {
  if (example) return open({ example, head, ...numbering });
  if (revision === null) return open({}); // Python says that it was too large
  const entry = (await browserStore.entries()).find((kept) => kept.id === id);
  const same = entry?.revision === revision;
  if (text) return open({ text, ids, origins, head, ...numbering }, same ? { id, stored: entry } : {});
  return entry && openEntry(entry, same ? head : entry.head);
}

/** Ask Python to open a model. Resolves to whether it did. */
export async function open(wanted, copy = {}) {
  const identity = wanted.identity ?? browserStore.newId();
  if (!copies.has(identity)) copies.set(identity, copy);
  await send({ open: { ...wanted, identity } });
  return openModel().identity === identity;
}

/** As it was left. The one that is open starts afresh. */
export const openExample = (example) => open({ example, head: example === openModel().example ? undefined : heads.get(example) });

async function openEntry(entry, head = entry.head) {
  return open({ text: await browserStore.text(entry.id), head }, { id: entry.id, stored: entry });
}

function keep() {
  correctAddress();
  const { models } = news;
  const missed = models.some((model) => model.revision && model.revision !== copyOf(model).revision);
  if (missed && !waiting) send({ resend: true });
  mark(openModel()).catch(() => announce(true));
  saving = saving
    .then(() => store(models))
    .then(
      () => announce(false),
      () => announce(true),
    );
  announce(status.failed);
}

function announce(failed) {
  Object.assign(status, { failed, model: openModel(), mostRows: news.mostRows });
  changes.dispatchEvent(new Event("change"));
}

/** Note what is open, at once: a reload may come before the store has answered. */
async function mark(model) {
  const { identity, acknowledged, example, head, revision } = model;
  const { id, content, revision: held } = copyOf(model);
  const place = { identity, acknowledged, example, head, revision, id, launched: revision === launched?.revision };
  browserStore.mark(place, revision && revision === held ? content : undefined);
  noteKept(place);
}

async function store(models) {
  const model = models.at(-1);
  for (const each of models) {
    if (each.revision && each.revision === copyOf(each).revision) await storeOne(each, copyOf(each));
  }
  const { id, stored } = copyOf(model);
  browserStore.releaseAllBut(id);
  if (model === openModel()) await mark(model);
  // The store has the others' texts now.
  for (const [identity, copy] of copies) {
    const gone = !news.models.some((other) => other.identity === identity);
    if (gone && copy.stored && copy.stored !== stored && copy.stored.revision === copy.revision) copies.delete(identity);
  }
}

async function storeOne({ name, states, head, settings, revision }, copy) {
  const { text } = copy.content;
  const entry = { name, states, head, settings, revision };
  copy.unsaved = entry;
  if (!copy.id) {
    copy.stored = (await browserStore.entries()).find((kept) => kept.revision === revision && kept.settings === settings);
    copy.id = copy.stored?.id;
  }
  if (copy.id && !copy.claimed) browserStore.hold(copy.id);
  copy.claimed = true;
  const edited = revision !== copy.stored?.revision || name !== copy.stored.name;
  if (edited && !browserStore.holds(copy.id)) browserStore.hold((copy.id = browserStore.newId()));
  if (browserStore.holds(copy.id) && (edited || head !== copy.stored.head)) {
    await browserStore.write({ ...entry, id: copy.id }, text);
    copy.stored = entry;
  }
  copy.unsaved = undefined;
}

/** The earlier models, each with `open()` and `remove()`. `fleeting` ones end with this tab. */
export async function earlierModels() {
  await saving;
  const { id: openId } = openModel().example ? {} : copyOf(openModel());
  const kept = (await browserStore.entries().catch(() => [])).filter(({ id }) => id !== openId);
  const held = news.models.slice(0, -1).filter(({ revision }) => revision === null);
  const unsaved = [...copies].filter(([identity, copy]) => copy.unsaved && identity !== openModel().identity);
  return [
    ...held.map(({ identity, name, states }) => ({
      name,
      states,
      fleeting: true,
      open: () => open({ identity }),
      remove: () => send({ forget: identity }),
    })),
    ...unsaved.map(([identity, { content, unsaved }]) => ({
      ...unsaved,
      fleeting: true,
      open: () => open({ identity, ...content, head: unsaved.head }),
      remove: () => send({ forget: identity }).then(() => copies.delete(identity)),
    })),
    ...kept.map((entry) => ({ ...entry, open: () => openEntry(entry), remove: () => browserStore.remove(entry.id) })),
  ].filter(({ states }) => states);
}

/** An address that no longer opens what is shown would bring back the wrong model on a reload. */
function correctAddress() {
  const address = new URL(location.href);
  if (address.searchParams.has("example")) {
    for (const name of ["example", "gamma", "seed", "view", "slide"]) address.searchParams.delete(name);
    for (const [name, value] of new URLSearchParams(news.query ?? "")) address.searchParams.set(name, value);
  }
  if (linked && (linked.identity !== openModel().identity || version(linked) !== version(openModel()))) {
    if (address.hash === linked.hash) address.hash = "";
    linked = undefined;
  }
  if (address.href !== location.href) history.replaceState(history.state, "", address);
}

function offerToResume() {
  const { identity, acknowledged, example, head, revision } = openModel();
  const { content } = revision ? copyOf(openModel()) : {};
  // A new session counts its reports from the start.
  news = { ...news, number: 0 };
  send({ resume: { identity, acknowledged, example, head, ...content } });
}

/** The offer is made as the line goes down too, so that it is in the very first message of the next one. */
function watchConnection() {
  let wasUp = true;
  streamlit.onConnection(() => {
    if (streamlit.isConnected() !== wasUp) offerToResume();
    wasUp = streamlit.isConnected();
  });
}

addEventListener("hashchange", () => arrived && followLink());
// Going back may bring up an address that was right when the page was left.
addEventListener("popstate", () => arrived && correctAddress());
addEventListener("beforeunload", (event) => {
  const atRisk = (model) => !model.example && (model.revision === null || status.failed) && model.edited;
  if (news?.models.some(atRisk)) event.preventDefault();
});
document.addEventListener("click", ({ target }) => {
  if (target.dataset?.mdpJob) send({ pressed: target.dataset.mdpJob });
  if (target.dataset?.mdpExample) open({ example: target.dataset.mdpExample, page: target.dataset.mdpPage, slide: 0 });
});
