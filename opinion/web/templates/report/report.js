// The address holds the whole state: "#VIEW?PARAMETERS". All markup in `packed` was escaped when
// the templates made it, and anything else goes into the page as text.
const byId = (id) => document.getElementById(id);
const [search, ranking, opened] = [byId("search"), byId("ranking"), view("opened")];
const [SUGGESTED, COMPARED] = [12, 12]; // needs in a hint, and topics in a comparison
const DENIAL = /\b(no|not|non|without)\s+[^,;]*/gi;
const ASKING_WORDS = new Set("a an for good great near nice to very with".split(" "));
// These three are as in answers/product_lookup.py, whose `matching` is `named` here.
const LINKING_WORDS = new Set("and n the in at on of".split(" "));
const SHORTEST_START = 2;
const SHORTEST_INSIDE = 5;

const bytes = Uint8Array.from(atob(byId("packed").textContent), (one) => one.charCodeAt(0));
const unpacked = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
const packed = await new Response(unpacked).json();
const needOf = new Map(Object.entries(packed.words).map(([word, need]) => [plain(word).join(" "), need]));
const products = new Map(
  JSON.parse(byId("labels").textContent).map(([id, category, title, city], at) => {
    const name = plain(`${title} ${category} ${city}`);
    return [id, { category, title: plain(title).join(" "), name, withId: [...name, ...plain(id)], row: ranking.children[at] }];
  }),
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

function link(text, name, parameters) {
  return Object.assign(element("a", "", text), { href: `#${name}?${new URLSearchParams(parameters)}` });
}

// A text's words, without case, accents or punctuation.
function plain(text) {
  const bare = text.normalize("NFKD").replace(/[\p{M}'’]/gu, "").toLowerCase();
  return bare.match(/\p{Script=Han}|(?:(?!\p{Script=Han})[\p{L}\p{N}])+/gu) ?? [];
}

function hasWhole(name, word) {
  const stem = (one) => one.replace(/(?<=...)(ies|ie|y|es|e|(?<!s)s)$/, "");
  return name.some((one) => stem(one) === stem(word));
}

// From a word's start, also over its end ("ohare"), or inside one ("berry").
function hasPart(name, word) {
  const end = /\d$/.test(word) ? "(\\D|$)" : word.length >= SHORTEST_INSIDE && !/\d/.test(word) ? `|${word}` : "";
  const part = new RegExp(`(^| )${[...word].join(" ?")}${end}`, "u");
  return hasWhole(name, word) || (word.length >= SHORTEST_START && part.test(name.join(" ")));
}

// The ids of the products that have all the words: whole if any has, and else in part.
function named(words) {
  const telling = words.filter((word) => !LINKING_WORDS.has(word));
  for (const [field, has] of [["name", hasWhole], ["name", hasPart], ["withId", hasWhole], ["withId", hasPart]]) {
    const fits = ([, product]) => (telling.length ? telling : words).every((word) => has(product[field], word));
    const found = [...products].filter(fits).map(([id]) => id);
    if (found.length) return found;
  }
  return [];
}

// A need's own word is that need. Another form of it is, unless it is in a name.
function needMeant(word) {
  const wording = needOf.has(word) || named([word]).length ? word : [...needOf.keys()].find((one) => hasWhole([one], word));
  return needOf.get(wording);
}

// Whether these are a whole title, or several words that one name has just so.
function isName(words) {
  const has = ({ title, name }) => (words.length > 1 ? words.every((word) => name.includes(word)) : title === words[0]);
  return [...products.values()].some(has);
}

// A name like "No Sugar Added" is taken whole. Any other text is one need, and words of names.
function understood(state) {
  const [typed, chosen] = [state.get("words") ?? "", state.get("for")];
  const wanted = { names: plain(typed), left: [], need: own(packed.needs, chosen) && chosen };
  if (/^".*"$/.test(typed) || isName(wanted.names)) return wanted;
  Object.assign(wanted, { names: [], left: typed.match(DENIAL) ?? [] });
  for (const word of plain(typed.replace(DENIAL, " "))) {
    const need = needMeant(word);
    if (need && !wanted.need) wanted.need = need;
    else if (ASKING_WORDS.has(word) || LINKING_WORDS.has(word)) continue;
    else if (named([word]).length) wanted.names.push(word);
    else if (!need || need !== wanted.need) wanted.left.push(word);
  }
  return wanted;
}

// In the form of a need's orders: each id, and whether it has a rank.
function overall(worstFirst) {
  const order = [...products.keys()].map((id) => [id, true]);
  return worstFirst ? order.reverse() : order;
}

function forNeed(id, need) {
  const html = own(packed.needs[need].rows, id);
  if (html) return parsed(html).firstElementChild;
  const row = products.get(id).row.cloneNode(true);
  const said = element("p", "need", element("b", "", need), element("small", "", "Not discussed"));
  row.querySelector(".evidence").replaceChildren(said);
  row.querySelector(".score").replaceWith(element("p", "note", "No rank for this"));
  return row;
}

function listProducts(state) {
  const { names, left, need } = understood(state);
  const [category, matching] = [state.get("category"), new Set(named(names))];
  const fits = ([id, product]) => matching.has(id) && (!category || category === product.category);
  const chosen = new Map([...products].filter(fits));
  const order = own(packed.needs, need)?.[state.get("worst") ? "worst" : "best"] ?? overall(state.get("worst"));
  const rows = order
    .filter(([id]) => chosen.has(id))
    .map(([id, hasRank], at) => {
      const row = need ? forNeed(id, need) : products.get(id).row;
      row.querySelector(".rank").textContent = hasRank ? at + 1 : "–";
      return row;
    });
  for (const box of rows.map((row) => row.querySelector("input"))) {
    box.checked = state.getAll("product").includes(box.value);
  }
  ranking.replaceChildren(...rows);
  ranking.hidden = !rows.length;

  byId("heading").textContent =
    `${state.get("worst") ? "Worst" : "Best"} ${need ? `for “${need}”` : "products"}` +
    (names.length ? ` matching “${names.join(" ")}”` : "") +
    (category ? ` in ${category}` : "");
  const topics = Object.keys(packed.needs).slice(0, SUGGESTED).join(", ");
  const hint = topics && `, and one of its needs at a time, such as ${topics}`;
  const missed = `Left out: “${left.join(" ")}”. This page finds names${hint}. “opinion serve” takes any need. `;
  const shown = rows.length ? `Products shown: ${rows.length}.` : "No product's name has all of those words.";
  byId("status").replaceChildren(left.length ? missed : "", shown);
  const typed = state.get("words") ?? "";
  if (need && !state.get("for") && named(plain(typed)).length) {
    byId("status").append(" ", link(`See the names that match “${typed}”`, "products", { words: `"${typed}"` }));
  }
}

function comparison(ids) {
  const page = byId("comparison").content.cloneNode(true);
  const aspects = new Map();
  const names = ids.map((id) => products.get(id).row.querySelector("h3").textContent);
  ids.forEach((id, at) => {
    const parts = ["h3", ".facts", ".score"].map((one) => products.get(id).row.querySelector(one));
    const [name, facts, score] = parts.map((part) => part.cloneNode(true));
    const others = ids.filter((one) => one !== id).map((one) => ["product", one]);
    page.querySelector(".tags").append(element("li", "", link(`${names[at]} ✕`, "compare", others)));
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
    page.querySelector("ul.rows").append(element("li", "group", element("h3", "", aspect), ...beside));
  }
  const list = link("Tick products in the list", "products", ids.map((id) => ["product", id]));
  page.querySelector(".tools").append(list);
  return page;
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
  for (const tab of document.querySelectorAll(".top nav a")) {
    tab.ariaCurrent = tab.hash === `#${name}` ? "page" : null;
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
  if (event.target === byId("listing")) location.hash = `compare?${new URLSearchParams(picked)}`;
});
// Back returns to where the reader was, and a new page starts at its top.
history.scrollRestoration = "manual";
document.addEventListener("click", () => history.replaceState({ top: scrollY }, ""));
addEventListener("hashchange", () => {
  show();
  byId("main").focus({ preventScroll: true });
});
show();
