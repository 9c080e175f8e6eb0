function render({ model, el }) {
  el.classList.add("jupyter-widgets", "widget-inline-hbox", "widget-text");
  const input = el.appendChild(Object.assign(document.createElement("input"), { type: "text", className: "widget-input" }));
  const save = (name, value) => [model.set(name, value), model.save_changes()];
  input.oninput = () => save("value", input.value);
  input.onkeydown = ({ key, isComposing }) => void (key === "Enter" && !isComposing && save("enters", model.get("enters") + 1));

  function paint() {
    if (input.value !== model.get("value")) input.value = model.get("value");
    input.disabled = model.get("disabled");
    input.placeholder = input.title = input.ariaLabel = model.get("placeholder");
  }

  for (const name of ["value", "disabled", "placeholder"]) model.on(`change:${name}`, paint);
  model.on("msg:custom", (message) => message.do === "focus" && input.focus());
  paint();
}

export default { render };
