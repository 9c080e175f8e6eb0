const PIECE = 4_000_000;

function uploader(model, el, button) {
  const input = Object.assign(document.createElement("input"), { type: "file", accept: model.get("accept"), hidden: true });
  const refusal = Object.assign(document.createElement("div"), { className: "qmr-error", hidden: true });
  el.append(input, refusal);
  button.onclick = () => input.click();
  input.onchange = async () => {
    const [file] = input.files;
    refusal.hidden = file.size <= model.get("most_bytes");
    refusal.textContent = `${file.name} has ${Math.ceil(file.size / 1e6)} MB; the limit is ${model.get("most_bytes") / 1e6} MB.`;
    for (let offset = 0, last = !refusal.hidden; !last; offset += PIECE) {
      last = offset + PIECE >= file.size;
      model.send({ name: file.name, offset, last }, undefined, [await file.slice(offset, offset + PIECE).arrayBuffer()]);
    }
    input.value = "";
  };
}

function downloader(model, button) {
  const wait = (busy) => Object.assign(button, { disabled: busy, textContent: busy ? "Preparing…" : model.get("label") });
  button.onclick = () => {
    wait(true);
    model.send("download");
  };
  model.on("msg:custom", ({ name }, buffers) => {
    if (!button.disabled) return; // the same button may be on the page twice
    wait(false);
    if (name) Object.assign(document.createElement("a"), { href: URL.createObjectURL(new Blob(buffers)), download: name }).click();
  });
}

function render({ model, el }) {
  const button = Object.assign(document.createElement("button"), { textContent: model.get("label") });
  button.className = "jupyter-widgets jupyter-button widget-button";
  el.append(button);
  model.get("accept") ? uploader(model, el, button) : downloader(model, button);
}

export default { render };
