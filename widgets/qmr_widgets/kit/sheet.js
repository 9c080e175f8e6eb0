// Rows stay in place while their keys do, so an answer from the kernel never takes a cell from under the cursor.
function render({ model, el }) {
  el.classList.add("qmr-table", "qmr-sheet");
  let shape;

  function input(key, column, ariaLabel) {
    const box = make("input", { ariaLabel, spellcheck: false });
    box.oninput = () => (box.typing = true);
    box.onblur = () => (box.typing = false);
    box.onchange = () => [(box.typing = false), model.send({ key, column, text: box.value })];
    box.onkeydown = (event) => {
      const step = { Enter: "nextSibling", ArrowDown: "nextSibling", ArrowUp: "previousSibling" }[event.key];
      const next = step && box.closest("tr")[step]?.cells[column].firstChild;
      if (next) [event.preventDefault(), next.focus(), next.select()];
    };
    return box;
  }

  function build(content) {
    const { head, rows, actions } = content;
    const line = ({ key, cells: [{ text: name }] }) => make("tr", {},
      make("td", {}, button(model, name, { key, action: "" }, { className: "qmr-link" })),
      ...head.slice(1).map(({ label }, index) => make("td", {}, input(key, index + 1, `${label}: ${name}`))),
      actionCell(model, key, name, actions));
    const titles = head.map(({ label, help }) => make("th", { title: help }, label));
    fill(el, model, content, make("table", {}, make("thead", {}, make("tr", {}, ...titles, make("th", {}))), make("tbody", {}, ...rows.map(line))));
  }

  function paint() {
    const content = model.get("content");
    const now = JSON.stringify({ ...content, rows: content.rows.map(({ key, cells }) => [key, cells[0].text]) });
    if (shape !== now) build(content);
    shape = now;
    el.querySelectorAll("tbody tr").forEach((row, index) => {
      const { marked, cells } = content.rows[index];
      row.className = marked ? "qmr-marked" : "";
      row.querySelectorAll("input").forEach((box, column) => {
        const { text } = cells[column + 1];
        if (!box.typing && box.value !== text) box.value = text;
      });
    });
  }

  model.on("change:content", paint);
  model.on("msg:custom", paint);
  paint();
}

export default { render };
