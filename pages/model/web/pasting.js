// Text that is pasted on the Model page, but into no box that can hold it, is offered as a model.

import { connect } from "../../ui/sync/web/outbox.js";

export function mount() {
  const channel = connect();

  function onPaste(event) {
    const { target } = event;
    const text = event.clipboardData.getData("text/plain");
    // Import's box is read when it loses the focus, and shows the last text's reading until then.
    if (target.matches(".st-key-import-panel textarea")) setTimeout(() => target.blur());
    const fits = target.matches(text.trim().includes("\n") ? "textarea" : "input, textarea");
    if (fits || event.defaultPrevented || !text.trim()) return;
    event.preventDefault();
    channel.post({ kind: "paste_text", text });
  }

  document.addEventListener("paste", onPaste);
  return { update: (data) => channel.hear(data.channel), destroy: () => document.removeEventListener("paste", onPaste) };
}
