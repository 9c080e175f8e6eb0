// What a table and a sheet share. It goes before each of their scripts.
function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children); // strings become text nodes, never markup
  return element;
}

const button = (model, label, message, more) => make("button", { onclick: () => model.send(message), ...more }, label);

const actionCell = (model, key, name, actions) => make("td", { className: "qmr-actions" },
  ...actions.map((action) => button(model, action, { key, action }, { ariaLabel: `${action}: ${name}` })));

function fill(el, model, { rows, page, size, total, empty }, table) {
  if (!rows.length) return el.replaceChildren(...(empty ? [make("p", {}, empty)] : []));
  el.replaceChildren(table);
  const last = page * size + rows.length;
  if (total > size) el.append(make("nav", {}, `${page * size + 1}–${last} of ${total.toLocaleString("en")}`,
    button(model, "Previous", { page: page - 1 }, { disabled: !page }), button(model, "Next", { page: page + 1 }, { disabled: last === total })));
}
