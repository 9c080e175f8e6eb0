function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children); // strings become text nodes, never markup
  return element;
}

function render({ model, el }) {
  el.classList.add("qmr-table");
  const button = (label, message, more) => make("button", { onclick: () => model.send(message), ...more }, label);

  function line({ key, marked, cells }, { head, actions, pickable }) {
    const row = make("tr", { className: marked ? "qmr-marked" : "" });
    cells.forEach(({ text, bar }, index) => {
      const content = pickable && !index ? button(text, { key, action: "" }, { className: "qmr-link" }) : text;
      const cell = make("td", { className: head[index].numeric ? "qmr-number" : "" }, content);
      if (bar != null) cell.style.setProperty("--bar", `${100 * bar}%`);
      row.append(cell);
    });
    const buttons = actions.map((action) => button(action, { key, action }, { ariaLabel: `${action}: ${cells[0].text}` }));
    if (actions.length) row.append(make("td", { className: "qmr-actions" }, ...buttons));
    return row;
  }

  function paint() {
    const content = model.get("content");
    const { head, rows, actions, page, size, total, empty } = content;
    const focused = [...el.querySelectorAll("button")].indexOf(document.activeElement);
    if (!rows.length) return el.replaceChildren(...(empty ? [make("p", {}, empty)] : []));
    const titles = head.map(({ label, numeric, help }) => make("th", { className: numeric ? "qmr-number" : "", title: help }, label));
    if (actions.length) titles.push(make("th", {}));
    const thead = head.some(({ label }) => label) ? [make("thead", {}, make("tr", {}, ...titles))] : [];
    el.replaceChildren(make("table", {}, ...thead, make("tbody", {}, ...rows.map((row) => line(row, content)))));
    if (total > size) {
      const last = page * size + rows.length;
      el.append(make("nav", {}, `${page * size + 1}–${last} of ${total.toLocaleString("en")}`,
        button("Previous", { page: page - 1 }, { disabled: !page }), button("Next", { page: page + 1 }, { disabled: last === total })));
    }
    el.querySelectorAll("button")[focused]?.focus({ preventScroll: true });
  }

  model.on("change:content", paint);
  paint();
}

export default { render };
