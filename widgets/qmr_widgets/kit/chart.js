// The first chart on a page asks its kernel for Vega. The others wait for the same promise.
function vega(model) {
  globalThis.qmrVega ??= new Promise((resolve) => {
    model.on("msg:custom", async (_, buffers) => {
      await import(URL.createObjectURL(new Blob(buffers, { type: "text/javascript" })));
      resolve(globalThis.vegaEmbed);
    });
    model.send("vega");
  });
  return globalThis.qmrVega;
}

function theme(palette) {
  const dark = document.body.dataset.jpThemeLight === "false";
  const [ink, faint, grid] = dark ? ["#e8eaed", "#aab1bb", "#3a3f47"] : ["#1d232b", "#56606c", "#e3e6ea"];
  const text = { labelColor: ink, titleColor: faint, labelFontSize: 13, titleFontSize: 12, titleFontWeight: 500 };
  return {
    background: "transparent",
    font: "Segoe UI, Helvetica Neue, Arial, sans-serif",
    view: { stroke: null },
    range: { category: palette },
    mark: { color: palette[0] },
    axis: { ...text, gridColor: grid, domainColor: faint, tickColor: faint },
    legend: { ...text, labelLimit: 0 },
    header: text,
    title: { color: ink, subtitleColor: faint, anchor: "start", fontSize: 13 },
    text: { color: ink, fontSize: 13 },
    rule: { color: ink },
  };
}

function saveButton(kind, currentView) {
  const button = Object.assign(document.createElement("button"), { textContent: kind.toUpperCase() });
  button.title = `Save this chart as ${kind.toUpperCase()}`;
  button.onclick = async () => {
    const view = currentView();
    view.background(document.body.dataset.jpThemeLight === "false" ? "#16191e" : "white");
    const href = await view.toImageURL(kind, kind === "png" ? 3 : 1);
    await view.background("transparent").runAsync();
    Object.assign(document.createElement("a"), { href, download: `chart.${kind}` }).click();
  };
  return button;
}

function render({ model, el }) {
  const [canvas, tools] = [document.createElement("div"), document.createElement("span")];
  el.classList.add("qmr-chart");
  el.append(canvas, tools);
  let view, width, queue = Promise.resolve(), waiting = false;
  tools.append(saveButton("png", () => view), saveButton("svg", () => view));

  async function paint() {
    waiting = false;
    const rows = JSON.parse(model.get("rows"));
    el.classList.toggle("qmr-empty", rows?.length === 0);
    if (!el.clientWidth || rows?.length === 0) return;
    if (view && width === el.clientWidth) {
      if (rows) await view.data("rows", rows).resize().runAsync();
      // Vega keeps a legend's old width, so one that has grown needs a new chart.
      const past = (label) => label.getBoundingClientRect().right > el.getBoundingClientRect().right + 1;
      if (![...el.querySelectorAll(".role-legend-label")].some(past)) return;
    }
    const embed = await vega(model);
    width = el.clientWidth;
    const spec = structuredClone(model.get("spec"));
    if (spec.mark || spec.layer) {
      if (typeof spec.width !== "number") spec.width = width;
      spec.autosize ??= { type: "fit-x", contains: "padding" };
    }
    if (rows) spec.datasets = { ...spec.datasets, rows };
    view?.finalize();
    ({ view } = await embed(canvas, spec, { actions: false, renderer: "svg", config: theme(model.get("palette")) }));
  }

  function repaint() {
    if (!waiting) queue = queue.then(paint).catch(console.error);
    waiting = true;
  }

  function rebuild() {
    width = null;
    repaint();
  }

  const [size, colours] = [new ResizeObserver(() => el.clientWidth !== width && repaint()), new MutationObserver(rebuild)];
  size.observe(el);
  colours.observe(document.body, { attributeFilter: ["data-jp-theme-light"] });
  model.on("change:rows", repaint);
  model.on("change:spec", rebuild);
  return () => [size.disconnect(), colours.disconnect(), view?.finalize()];
}

export default { render };
