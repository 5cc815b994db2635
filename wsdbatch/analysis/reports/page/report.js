// Users' text only ever enters the page as text nodes.
function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

// Shows a long list a page at a time, which keeps the report quick however large it is.
function pager(list, footer, pageSize, draw) {
  let items = [];
  const button = footer.querySelector("button");
  function more() {
    const shown = list.children.length;
    list.append(...items.slice(shown, shown + pageSize).map(draw));
    footer.querySelector("span").textContent = `${list.children.length} of ${items.length} shown.`;
    button.hidden = list.children.length === items.length;
  }
  button.addEventListener("click", more);
  return (newItems) => {
    items = newItems;
    list.replaceChildren();
    more();
  };
}

function wordRow(cells) {
  const text = (value, column) => (column < 5 ? value : value === null ? "" : (100 * value).toFixed(1));
  return element("tr", "", ...cells.map((value, column) => element("td", column > 1 ? "number" : "", text(value, column))));
}

for (const section of document.querySelectorAll("section")) {
  const find = (selector) => section.querySelector(selector);
  const { words, runs, contexts, senses } = JSON.parse(find("script").textContent);
  const headers = [...section.querySelectorAll(".words th")];
  let order = { column: 2, sign: -1 };

  function senseLine(className, title, index) {
    const [label, definition] = senses[index];
    return element("div", className, label === null ? "No answer" : `${title} ${label}${definition && " — "}${definition}`);
  }

  function errorItem([number, answer]) {
    const [id, , , gold, left, target, right] = contexts[number];
    return element(
      "li", "",
      element("div", "", `${left} `, element("mark", "", target), ` ${right} `, element("span", "tag", id)),
      senseLine("answered", "Answered", answer),
      ...gold.map((index) => senseLine("gold", "Gold", index)),
    );
  }

  const showWords = pager(find(".words tbody"), find(".more-words"), 200, wordRow);
  const showErrors = pager(find(".errors"), find(".more-errors"), 10, errorItem);

  function update() {
    const { attempted, correct, errors } = runs[find("select").value];
    const wanted = find("input").value.trim().toLowerCase().replaceAll(" ", "_");
    const { column, sign } = order;
    const rows = words
      .map(([lemma, pos, total], at) => [
        lemma, pos, total, attempted[at], correct[at],
        attempted[at] ? correct[at] / attempted[at] : null, correct[at] / total,
      ])
      .filter(([lemma]) => lemma.includes(wanted))
      .sort((a, b) => (a[column] === null) - (b[column] === null) || sign * ((a[column] > b[column]) - (a[column] < b[column])));
    showWords(rows);
    showErrors(errors.filter(([number]) => contexts[number][1].includes(wanted)));
    headers.forEach((header, at) => {
      header.ariaSort = at === column ? (sign > 0 ? "ascending" : "descending") : null;
    });
  }

  headers.forEach((header, column) => {
    header.addEventListener("click", () => {
      order = { column, sign: order.column === column ? -order.sign : 1 };
      update();
    });
  });
  find("select").addEventListener("change", update);
  find("input").addEventListener("input", update);
  update();
}
