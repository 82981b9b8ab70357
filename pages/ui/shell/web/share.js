// The Share menu: a link to copy, and its QR code, which a click spreads over the screen.

/** A dialog that a QR code fills. Where there is none, it gives the reason. */
export function codeScreen(element) {
  const [picture, below] = [element("img", { alt: "QR code, full screen" }), element("p")];
  const screen = element("dialog", { class: "mdp-code-screen" }, picture, below);
  screen.onclick = () => screen.close();
  screen.fill = ({ code, caption, notes = [] }) => {
    picture.hidden = !code;
    if (code) picture.src = code;
    below.textContent = code ? caption : notes.join(" ");
  };
  return screen;
}

export function mount(root, host) {
  const { element } = host.figures;
  const link = element("input", { readonly: "", "aria-label": "Link" });
  const copy = element("button", { class: "mdp-button" }, "Copy");
  const small = element("img", { alt: "QR code" });
  const enlarge = element("button", { class: "mdp-button mdp-code" }, small, "Show it full screen");
  const notes = element("p");
  const screen = codeScreen(element);
  root.className = "mdp-share";
  root.append(element("div", {}, link, copy), notes, enlarge, screen);

  link.onfocus = () => link.select();
  copy.onclick = () => {
    link.select();
    // navigator.clipboard does not exist on plain http, which a hall's own network often is.
    copy.textContent = document.execCommand("copy") ? "Copied" : "Press Ctrl+C";
  };
  enlarge.onclick = () => screen.showModal();

  return {
    update(data) {
      if (link.value !== data.link) copy.textContent = "Copy";
      link.value = data.link;
      notes.textContent = data.notes.join(" ");
      enlarge.hidden = !data.code;
      if (data.code) small.src = data.code;
      if (data.code) screen.fill(data);
    },
    destroy() {},
  };
}
