// The models that this browser keeps, in IndexedDB. Every function rejects or throws if it cannot store.
//
// Only the tab that holds a model writes over it. Any other tab's first edit makes a new entry.

const PLACE = "mdp-open";
const CONTENT = "mdp-content";
const TAB = newId();
const held = new Set();
let opening, tabContent;

export function newId() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

function database() {
  opening ??= new Promise((resolve, reject) => {
    const request = indexedDB.open("mdp-explorer", 1);
    request.onupgradeneeded = () => {
      request.result.createObjectStore("entries", { keyPath: "id" });
      request.result.createObjectStore("texts");
    };
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
  return opening;
}

/** Run `work` on both stores at once, and give the result of the request that it returns. */
async function transact(mode, work) {
  try {
    const transaction = (await database()).transaction(["entries", "texts"], mode);
    const request = work(transaction.objectStore("entries"), transaction.objectStore("texts"));
    transaction.commit(); // now, in case the tab is about to close
    return await new Promise((resolve, reject) => {
      transaction.oncomplete = () => resolve(request.result);
      transaction.onabort = () => reject(transaction.error);
    });
  } catch (error) {
    opening = undefined; // clearing the site's data closes the connection
    throw error;
  }
}

/** Newest first. */
export async function entries() {
  return (await transact("readonly", (entries) => entries.getAll())).sort((a, b) => b.time - a.time);
}

export const text = (id) => transact("readonly", (_, texts) => texts.get(id));

export const remove = (id) => transact("readwrite", (entries, texts) => (entries.delete(id), texts.delete(id)));

export function write(entry, text) {
  return transact("readwrite", (entries, texts) => {
    if (text !== undefined) texts.put(text, entry.id);
    return entries.put({ ...entry, time: Date.now() });
  });
}

/** Take a model unless another tab holds it. */
export function hold(id) {
  if (localStorage.getItem(`mdp-held-${id}`)) return;
  localStorage.setItem(`mdp-held-${id}`, TAB);
  held.add(id);
}

export const holds = (id) => localStorage.getItem(`mdp-held-${id}`) === TAB;

export function releaseAllBut(kept) {
  for (const id of held) {
    if (id === kept) continue;
    if (holds(id)) localStorage.removeItem(`mdp-held-${id}`);
    held.delete(id);
  }
}
addEventListener("pagehide", () => releaseAllBut());

/** Note which model is open, for the next new tab, and with its `content` for a reload of this one. */
export function mark(place, content) {
  const changed = content !== tabContent || !(CONTENT in sessionStorage);
  if (changed) sessionStorage.removeItem(CONTENT);
  for (const storage of [localStorage, sessionStorage]) storage.setItem(PLACE, JSON.stringify(place));
  tabContent = content;
  try {
    if (changed) sessionStorage.setItem(CONTENT, JSON.stringify(content ?? {}));
  } catch {
    sessionStorage.setItem(CONTENT, "{}"); // too long a text: the entry has it
  }
}

export function marked(storage) {
  const [place, content] = [PLACE, CONTENT].map((key) => JSON.parse(storage.getItem(key)));
  return place && { ...place, ...content };
}
