const [search, category, need, note] = ["search", "category", "need", "status"].map((id) =>
  document.getElementById(id),
);
const fold = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
const sections = [...document.querySelectorAll("[data-category]")].map((element) => ({
  element,
  products: [...element.querySelectorAll("li")].map((item) => ({
    item,
    rank: Number(item.dataset.rank),
    needs: new Map(Object.entries(JSON.parse(item.dataset.needs))),
    text: fold(element.querySelector("h2").textContent + item.querySelector(".name").textContent),
  })),
}));

function refresh() {
  const words = fold(search.value).split(/\s+/);
  // A product that nobody discusses for the need stays, marked, below all the others.
  const merit = (product) => (need.value ? (product.needs.get(need.value) ?? -2) : 0);
  let shown = 0;
  for (const { element, products } of sections) {
    const chosen =
      ["", element.dataset.category].includes(category.value) && products.some((p) => merit(p) > -2);
    products.sort((a, b) => merit(b) - merit(a) || a.rank - b.rank);
    products.forEach((product, place) => {
      const value = merit(product);
      const verdict = value > -2 ? (value < 0 ? "−" : "+") + Math.abs(value).toFixed(2) : "not discussed";
      product.item.querySelector(".need").textContent = need.value && `${need.value}: ${verdict}`;
      product.item.querySelector(".rank").textContent = need.value ? place + 1 : product.rank;
      product.item.hidden = !chosen || !words.every((word) => product.text.includes(word));
      shown += !product.item.hidden;
    });
    element.querySelector("ol").append(...products.map((product) => product.item));
    element.hidden = products.every((product) => product.item.hidden);
  }
  note.textContent = `Products shown: ${shown}, best ${need.value ? "for " + need.value : "overall"} first.`;
}

document.querySelector("form").addEventListener("input", refresh);
document.querySelector("form").addEventListener("submit", (event) => event.preventDefault());
refresh();
