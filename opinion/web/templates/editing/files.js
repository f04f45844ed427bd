// From a file to a model: dropping it, choosing its columns, and watching the training.

import { change, complain, follow, post } from "./editing.js";

const POLL = 400;  // milliseconds

function upload(input, files) {
  if (!files.length) return;
  change("Reading the file…", input.closest(".card"), async () => {
    const { into, mostBytes, tooLarge } = input.dataset;
    if (files.reduce((sum, file) => sum + file.size, 0) > mostBytes) throw new Error(tooLarge);
    const { upload } = await post("/edit/begin", { into });
    for (const file of files) await post(`/edit/upload?${new URLSearchParams({ upload, name: file.name })}`, file);
    return post("/edit/look", { upload });
  });
  input.value = "";  // so that the same file can be chosen again, once it is mended
}

const zones = [...document.querySelectorAll(".drop")];
for (const zone of zones) {
  const input = zone.querySelector("input");
  input.addEventListener("change", () => upload(input, [...input.files]));
}

/** Where there is just one, a file may be dropped anywhere on the page. */
function zoneOf(event) {
  event.preventDefault();  // or the browser would open the file in the app's place
  const own = zones.length === 1 ? zones[0] : event.target.closest(".card")?.querySelector(".drop");
  for (const zone of zones) zone.classList.toggle("over", zone === own && event.type === "dragover");
  return own;
}

addEventListener("dragover", zoneOf);
addEventListener("dragleave", zoneOf);
addEventListener("drop", event => {
  const zone = zoneOf(event);
  if (zone) upload(zone.querySelector("input"), [...event.dataTransfer.files]);
});

async function watch(card) {
  const [bar, steps] = card.querySelectorAll("progress, .steps");
  try {
    const now = await post("/edit/progress");
    if (now.go) return follow(now);
    if (steps.lastElementChild.textContent !== now.step) {
      steps.append(Object.assign(document.createElement("li"), { textContent: now.step }));
    }
    if (now.total > 1) bar.value = now.done / now.total;
    else bar.removeAttribute("value");
  } catch (error) {
    complain(error);
  }
  setTimeout(watch, POLL, card);
}

document.querySelectorAll(".training").forEach(watch);
