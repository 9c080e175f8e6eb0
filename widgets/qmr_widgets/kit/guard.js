// It lives as long as the widget does, whether or not any view of it is on the page.
function initialize({ model }) {
  const marker = document.body.appendChild(Object.assign(document.createElement("span"), { hidden: true }));
  const mark = () => (marker.className = model.get("unsaved") ? "qmr-unsaved" : "");
  model.on("change:unsaved", mark);
  mark();

  const listening = new AbortController();
  const listen = (type, listener) => addEventListener(type, listener, { capture: true, signal: listening.signal });
  listen("beforeunload", (event) => model.get("unsaved") && event.preventDefault());
  let held = false;
  const hold = (now) => held !== now && model.send({ held: (held = now) });
  listen("pointerdown", (event) => hold(Boolean(event.target.closest?.(".qmr .widget-slider"))));
  listen("pointerup", () => hold(false));
  listen("pointercancel", () => hold(false));
  return () => [listening.abort(), marker.remove()];
}

export default { initialize, render: ({ el }) => void (el.style.display = "none") };
