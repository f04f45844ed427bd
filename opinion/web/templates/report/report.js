// The address holds the whole state: "#VIEW?PARAMETERS". All markup in `packed` was escaped when
// the templates made it, and anything else goes into the page as text.
const byId = (id) => document.getElementById(id);
const [search, ranking, opened] = [byId("search"), byId("ranking"), view("opened")];
const SMALL_WORDS = new Set(
  "a an and at for good great in n near nice of on the to very with".split(" "),
);
const DENIAL = /\b(no|not|non|without)\s+[^,;]*/gi;
const [SUGGESTED, COMPARED] = [12, 12]; // needs in a hint, and topics in a comparison
const SHORTEST_START = 4; // letters, from which the start of a name will do

const bytes = Uint8Array.from(atob(byId("packed").textContent), (one) => one.charCodeAt(0));
const unpacked = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
const packed = await new Response(unpacked).json();
const needOf = new Map(Object.entries(packed.words).map(([word, need]) => [stems(word).join(" "), need]));
const products = new Map(
  JSON.parse(byId("labels").textContent).map((labels, at) => [
    labels[0],
    { category: labels[1], name: stems(labels.join(" ")), row: ranking.children[at] },
  ]),
);

function view(name) {
  return [...document.querySelectorAll("[data-view]")].find((one) => one.dataset.view === name);
}

function own(table, key) {
  return table && Object.hasOwn(table, key) ? table[key] : undefined;
}

function parsed(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  return template.content;
}

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

// As names are matched everywhere: without case, accents, punctuation or a plural's ending.
function stems(text) {
  const plain = text.normalize("NFKD").replace(/[\p{M}'’]/gu, "").toLowerCase();
  const words = plain.match(/[\p{L}\p{N}]+/gu) ?? [];
  const telling = words.filter((word) => !SMALL_WORDS.has(word));
  return (telling.length ? telling : words).map((word) =>
    word.replace(/(?<=...)(ies|ie|y|es|e|(?<!s)s)$/, ""),
  );
}

function isNamed(product, stem) {
  return product.name.some((word) => (stem.length < SHORTEST_START ? word === stem : word.startsWith(stem)));
}

// A word that is in no product's name may be a need's. The page can rank by only one need.
function understood(state) {
  const [typed, chosen] = [state.get("words") ?? "", state.get("for")];
  const wanted = { names: [], left: typed.match(DENIAL) ?? [], need: own(packed.needs, chosen) && chosen };
  for (const word of typed.replace(DENIAL, " ").split(/[\s,;]+/)) {
    for (const stem of stems(word).filter(() => !SMALL_WORDS.has(word.toLowerCase()))) {
      const need = needOf.get(stem);
      if ([...products.values()].some((product) => isNamed(product, stem))) wanted.names.push(stem);
      else if (need && need === (wanted.need || need)) wanted.need = need;
      else wanted.left.push(word);
    }
  }
  return wanted;
}

function undiscussed(product, need) {
  const row = product.row.cloneNode(true);
  const said = element("p", "need", element("b", "", need), element("small", "", "Not discussed"));
  row.querySelector(".evidence").replaceChildren(said);
  row.querySelector(".score").remove();
  return row;
}

function listProducts(state) {
  const { names, left, need } = understood(state);
  const fits = (product) =>
    ["", product.category].includes(state.get("category") ?? "") &&
    names.every((stem) => isNamed(product, stem));
  const chosen = new Map([...products].filter(([, product]) => fits(product)));
  const scored = need ? packed.needs[need].filter(([id]) => chosen.has(id)) : [];
  const rows = need
    ? scored.map(([, html]) => parsed(html).firstElementChild)
    : [...chosen.values()].map((product) => product.row);
  if (state.get("worst")) rows.reverse();
  rows.forEach((row, at) => (row.querySelector(".rank").textContent = at + 1));
  scored.forEach(([id]) => chosen.delete(id));
  for (const product of need ? chosen.values() : []) {
    rows.push(undiscussed(product, need));
    rows.at(-1).querySelector(".rank").textContent = "";
  }
  for (const box of rows.map((row) => row.querySelector("input"))) {
    box.checked = state.getAll("product").includes(box.value);
  }
  ranking.replaceChildren(...rows);
  ranking.hidden = !rows.length;

  const order = `${state.get("worst") ? "worst" : "best"} ${need ? `for “${need}”` : "overall"} first`;
  const topics = Object.keys(packed.needs).slice(0, SUGGESTED).join(", ");
  const hint = topics && `, and one of its needs at a time, such as ${topics}`;
  const missed = `Left out: “${left.join(" ")}”. This page finds names${hint}. “opinion serve” takes any need. `;
  byId("status").textContent =
    (left.length ? missed : "") +
    (rows.length ? `Products shown: ${rows.length}, ${order}.` : "No product's name has all of those words.");
}

function comparison(ids) {
  const page = byId("comparison").content.cloneNode(true);
  const aspects = new Map();
  const names = ids.map((id) => products.get(id).row.querySelector("h3").textContent);
  ids.forEach((id, at) => {
    const parts = ["h3", ".facts", ".score"].map((one) => products.get(id).row.querySelector(one));
    const [name, facts, score] = parts.map((part) => part.cloneNode(true));
    page.querySelector("ol").append(element("li", "brief", element("div", "", name, facts), score));
    for (const row of parsed(packed.pages.product[id]).querySelectorAll(".aspect")) {
      const aspect = row.querySelector("h3").textContent;
      if (!aspects.has(aspect)) aspects.set(aspect, []);
      aspects.get(aspect)[at] = row.querySelectorAll(":scope > :is(.measure, small)");
    }
  });
  const shared = [...aspects].sort(([, a], [, b]) => b.flat().length - a.flat().length);
  for (const [aspect, figures] of shared.slice(0, COMPARED)) {
    const beside = names.map((name, at) =>
      element("div", "beside", element("span", "", name), ...(figures[at] ?? [element("small", "", "Not discussed")])),
    );
    page.querySelector("ul").append(element("li", "group", element("h3", "", aspect), ...beside));
  }
  return ids.length > 1 ? page : element("p", "notice", "Tick two products or more in the list of products.");
}

function review(html, passage) {
  const page = parsed(html);
  for (const text of page.querySelectorAll(".text")) {
    const [before, ...after] = text.textContent.split(passage);
    if (after.length) text.replaceChildren(before, element("mark", "", passage), after.join(passage));
  }
  page.prepend(element("h1", "", "The quoted review"));
  return page;
}

function pageFor(name, state) {
  const [id, ids] = [state.get("id"), state.getAll("product").filter((one) => products.has(one))];
  if (name === "compare") return comparison(ids);
  const html = own(own(packed.pages, name), id);
  if (!html) return element("p", "notice caution", "This report has no such page.");
  return name === "review" ? review(html, packed.passages[id][Number(state.get("passage"))]) : parsed(html);
}

function address() {
  const [name, query] = location.hash.slice(1).split(/\?(.*)/);
  return [name || "overview", new URLSearchParams(query)];
}

function show() {
  const [name, state] = address();
  const shown = view(name) ?? opened;
  opened.replaceChildren(shown === opened ? pageFor(name, state) : "");
  for (const one of document.querySelectorAll("[data-view]")) one.hidden = one !== shown;
  for (const link of document.querySelectorAll(".top nav a")) {
    link.ariaCurrent = link.hash === `#${name}` ? "page" : null;
  }
  if (name === "products") {
    for (const field of search.elements) field.value = state.get(field.name) ?? "";
    listProducts(state);
  }
  scrollTo(0, history.state?.top ?? 0);
}

function remember(state) {
  history.replaceState(history.state, "", `#products?${state}`);
  return state;
}

search.addEventListener("input", () => {
  const picked = address()[1].getAll("product").map((id) => ["product", id]);
  const filled = [...new FormData(search)].filter(([, value]) => value);
  listProducts(remember(new URLSearchParams([...filled, ...picked])));
});
ranking.addEventListener("change", ({ target }) => {
  const state = address()[1];
  state[target.checked ? "append" : "delete"]("product", target.value);
  remember(state);
});
document.addEventListener("submit", (event) => {
  event.preventDefault();
  const picked = address()[1].getAll("product").map((id) => ["product", id]);
  if (event.target === byId("picked")) location.hash = `compare?${new URLSearchParams(picked)}`;
});
// Back returns to where the reader was, and a new page starts at its top.
history.scrollRestoration = "manual";
document.addEventListener("click", () => history.replaceState({ top: scrollY }, ""));
addEventListener("hashchange", () => {
  show();
  byId("main").focus({ preventScroll: true });
});
show();
