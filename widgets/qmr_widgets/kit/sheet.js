// Rows stay in place while their keys do, so an answer from the kernel never takes a cell from under the cursor.
const make = (tag, properties, ...children) => {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
};

function render({ model, el }) {
  el.classList.add("qmr-table", "qmr-sheet");
  const button = (label, message, more) => make("button", { onclick: () => model.send(message), ...more }, label);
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

  function build({ head, rows, actions, page, size, total, empty }) {
    if (!rows.length) return el.replaceChildren(...(empty ? [make("p", {}, empty)] : []));
    const line = ({ key, cells: [{ text: name }] }) => make("tr", {},
      make("td", {}, button(name, { key, action: "" }, { className: "qmr-link" })),
      ...head.slice(1).map(({ label }, index) => make("td", {}, input(key, index + 1, `${label}: ${name}`))),
      make("td", { className: "qmr-actions" }, ...actions.map((action) => button(action, { key, action }, { ariaLabel: `${action}: ${name}` }))));
    const titles = head.map(({ label, help }) => make("th", { title: help }, label));
    el.replaceChildren(make("table", {}, make("thead", {}, make("tr", {}, ...titles, make("th", {}))), make("tbody", {}, ...rows.map(line))));
    const last = page * size + rows.length;
    if (total > size) el.append(make("nav", {}, `${page * size + 1}–${last} of ${total.toLocaleString("en")}`,
      button("Previous", { page: page - 1 }, { disabled: !page }), button("Next", { page: page + 1 }, { disabled: last === total })));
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
