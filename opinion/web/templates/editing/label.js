// One review at a time. Nobody waits for a save: answers that come meanwhile go with the next one.

import { complain, post } from "./editing.js";

const card = document.querySelector(".labelling");
const part = selector => card.querySelector(selector);
const { scope, purpose } = card.dataset;
const boxes = [...card.querySelectorAll("[type=checkbox]")];
const finder = part(".narrow");  // only where there are several themes

const reviews = [];  // all that this page has been given; `themes` has the ticked ids
const unsaved = new Map();  // labels by key
let place = 0;
let saving = null;
let chosen = null;  // the box that Enter would tick

async function saveAll() {
  part(".saving").textContent = "Saving…";
  while (unsaved.size) {
    const sent = new Map(unsaved);
    const { figures, step } = await post("/edit/labels", { scope, purpose, labels: Object.fromEntries(sent) });
    for (const [key, label] of sent) if (unsaved.get(key) === label) unsaved.delete(key);
    document.querySelector(".measured").innerHTML = figures;  // the server has escaped it
    offerUndo(step);
  }
  part(".saving").textContent = "Saved";
  part("[role=alert]").hidden = true;
}

/** After a failure the answers stay here, and the next one tries again. */
function save() {
  saving ??= saveAll().catch(error => {
    part(".saving").textContent = "Not saved";
    complain(error, card);
  }).finally(() => { saving = null; });
}

function offerUndo(step) {
  const form = document.querySelector(".undo");
  form.hidden = !step;
  form.elements.step.value = step?.id ?? "";
  form.querySelector("span").textContent = step?.change ?? "";
}

async function fetchMore() {
  card.ariaBusy = part("fieldset").disabled = true;
  part(".product-name").textContent = "";
  part(".reading").textContent = "Choosing reviews…";
  await saving;
  if (!unsaved.size) reviews.push(...await post("/edit/next", { scope, purpose }));
}

async function showReview() {
  if (place === reviews.length) await fetchMore().catch(error => complain(error, card));
  const review = reviews[place];
  const hasFailed = !part("[role=alert]").hidden;
  part(".product-name").textContent = review?.product ?? "";
  part(".reading").textContent = review?.text ?? (hasFailed ? "" : "There are no more reviews to label.");
  part(".reading").scrollTop = 0;
  part(".back").disabled = !place;
  card.ariaBusy = part("fieldset").disabled = false;
  for (const button of card.querySelectorAll("[data-answer]")) button.disabled = !review;
  for (const box of boxes) box.checked = review?.themes.includes(box.value) ?? false;
  narrow("");
  // On a phone, that would bring up the keyboard over the review.
  if (matchMedia("(pointer: fine)").matches) finder?.focus({ preventScroll: true });
  if (card.getBoundingClientRect().top < 0) card.scrollIntoView();
}

function answer(given) {
  const review = reviews[place];
  if (!review) return;
  if (given !== "ticked") boxes[0].checked = given === "yes";
  review.themes = boxes.filter(box => box.checked).map(box => box.value);
  unsaved.set(review.key, Object.fromEntries(boxes.map(box => [box.value, box.checked])));
  save();
  place += 1;
  showReview();
}

function back() {
  place = Math.max(place - 1, 0);
  showReview();
}

const matching = () => boxes.filter(box => !box.closest("li").hidden);

function choose(box) {
  chosen = box ?? null;
  for (const one of boxes) one.closest("li").classList.toggle("chosen", one === chosen);
  chosen?.scrollIntoView({ block: "nearest" });
}

/** To the themes whose names have all these words. */
function narrow(text) {
  if (!finder) return;
  finder.value = text;
  const words = text.toLowerCase().split(/\s+/);
  for (const item of boxes.map(box => box.closest("li"))) {
    item.hidden = !words.every(word => item.textContent.toLowerCase().includes(word));
  }
  choose(text ? matching()[0] : null);
  listTicked();
}

/** In a long list, a tick may be out of sight. */
function listTicked() {
  const names = boxes.filter(box => box.checked).map(box => box.parentElement.textContent.trim());
  part(".ticked").textContent = `Ticked: ${names.join(" · ") || "none"}`;
}

function move(by) {
  const among = matching();
  choose(among.at(chosen ? (among.indexOf(chosen) + by) % among.length : Math.min(by, 0)));
}

function enter() {
  if (!chosen && !finder.value) return answer("ticked");
  if (!chosen) return;
  chosen.checked = !chosen.checked;
  narrow("");
}

const KEYS = finder
  ? { Enter: enter, ArrowDown: () => move(1), ArrowUp: () => move(-1), Escape: () => narrow(""), ArrowLeft: back }
  : { y: () => answer("yes"), n: () => answer("no"), ArrowLeft: back };

document.addEventListener("keydown", event => {
  const { key, target } = event;
  const act = KEYS[key] ?? KEYS[key.toLowerCase()];
  const isForAnother = event.ctrlKey || event.metaKey || event.altKey || event.isComposing
    || target.matches(":is(select, input):not(.labelling *)")
    || (key === "Enter" && target.matches("a, button"))
    || (key === "ArrowLeft" && finder?.value);
  if (!act || isForAnother || part("fieldset").disabled) return;
  event.preventDefault();
  if (!event.repeat || key === "ArrowDown" || key === "ArrowUp") act();  // a held key answers once
});

card.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  if (button?.dataset.answer) answer(button.dataset.answer);
  else if (button) back();
});
finder?.addEventListener("input", () => narrow(finder.value));
part(".choices")?.addEventListener("change", listTicked);
addEventListener("beforeunload", event => unsaved.size && event.preventDefault());

showReview();
