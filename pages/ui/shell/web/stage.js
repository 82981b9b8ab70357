// A stage on a page: its clicks go to Python, and the page's Export menu reaches it.

import { connect, onPost } from "../../sync/web/outbox.js";

export function mount(root, host) {
  const { mountStage, savePicture } = host.figures;
  const channel = connect();
  const stage = mountStage(root, { plotly: host.plotly, channel });
  const listening = new AbortController();
  let key, partial;

  async function onClick({ target }) {
    const { mdpSave, mdpStage, mdpPanel, mdpFile } = target.dataset;
    if (mdpSave && mdpStage === key && !partial) await savePicture(await stage.picture(mdpPanel), mdpFile, mdpSave);
  }
  document.addEventListener("click", onClick, { signal: listening.signal, capture: true });
  onPost(stage.refresh, listening.signal);

  return {
    update(data) {
      channel.hear(data.channel);
      ({ key, partial } = data);
      root.classList.toggle("mdp-partial", partial);
      if (data.height) root.style.setProperty("--mdp-inset-height", `${data.height}px`);
      stage.update(data.stage);
    },
    destroy() {
      listening.abort();
      stage.destroy();
    },
  };
}
