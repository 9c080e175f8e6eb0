function render({ model, el }) {
  el.classList.add("qmr-table");

  function line({ key, marked, cells }, { head, actions, pickable }) {
    const row = make("tr", { className: marked ? "qmr-marked" : "" });
    cells.forEach(({ text, bar }, index) => {
      const content = pickable && !index ? button(model, text, { key, action: "" }, { className: "qmr-link" }) : text;
      const cell = make("td", { className: head[index].numeric ? "qmr-number" : "" }, content);
      if (bar != null) cell.style.setProperty("--bar", `${100 * bar}%`);
      row.append(cell);
    });
    if (actions.length) row.append(actionCell(model, key, cells[0].text, actions));
    return row;
  }

  function paint() {
    const content = model.get("content");
    const { head, rows, actions } = content;
    const focused = [...el.querySelectorAll("button")].indexOf(document.activeElement);
    const titles = head.map(({ label, numeric, help }) => make("th", { className: numeric ? "qmr-number" : "", title: help }, label));
    if (actions.length) titles.push(make("th", {}));
    const thead = head.some(({ label }) => label) ? [make("thead", {}, make("tr", {}, ...titles))] : [];
    fill(el, model, content, make("table", {}, ...thead, make("tbody", {}, ...rows.map((row) => line(row, content)))));
    el.querySelectorAll("button")[focused]?.focus({ preventScroll: true });
  }

  model.on("change:content", paint);
  paint();
}

export default { render };
