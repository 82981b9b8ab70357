// Streamlit calls this on every change of data. It mounts one module and keeps it up to date.

function loadPlotly(address) {
  window.mdpPlotly ??= new Promise((resolve, reject) => {
    const script = Object.assign(document.createElement("script"), { src: address });
    script.onload = () => resolve(window.Plotly);
    script.onerror = (error) => {
      window.mdpPlotly = undefined; // the next chart asks again
      reject(error);
    };
    document.head.append(script);
  });
  return window.mdpPlotly;
}

async function start(parent, root, { script, folder }) {
  const address = (file) => new URL(folder + file, document.baseURI).href;
  const [module, figures] = await Promise.all([import(address(script)), import(address("figures/index.js"))]);
  if (root.parentNode !== parent) return { update() {}, destroy() {} }; // it left the page meanwhile
  return module.mount(root, {
    figures,
    plotly: () => loadPlotly(address("plotly.min.js")),
    send: (value) => parent.mdpSend("value", value),
  });
}

export default function ({ parentElement: parent, data, setStateValue }) {
  const message = JSON.parse(new TextDecoder().decode(data));
  parent.mdpSend = setStateValue;
  parent.mdpMounted ??= start(parent, parent.appendChild(document.createElement("div")), message);
  const mounting = parent.mdpMounted;
  const update = setTimeout(() => mounting.then((mounted) => mounting === parent.mdpMounted && mounted.update(message.data)));
  return () => {
    // Streamlit also cleans up, at once, after a call whose data is out of date. That call may come after the newer one.
    clearTimeout(update);
    if (parent.isConnected) return;
    parent.mdpMounted?.then((mounted) => mounted.destroy());
    parent.mdpMounted = undefined;
    parent.replaceChildren();
  };
}
