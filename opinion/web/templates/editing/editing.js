// Every form that posts is sent as JSON. Its reply says where to go, and what to show there.

const CARRIED = "opinion-carried";  // from one page to the next, in this tab
const toast = document.querySelector(".toast");
const model = document.querySelector("meta[name=opinion-model]").content;
let isBusy = false;

/** The reply, or an error with the server's message. A `File` is sent as it is. */
export async function post(address, body = {}) {
  const isFile = body instanceof File;
  const headers = { "Opinion-Model": model, "Content-Type": isFile ? "application/octet-stream" : "application/json" };
  const reply = await fetch(address, { method: "POST", headers, body: isFile ? body : JSON.stringify(body) }).catch(() => {
    throw new Error("The server doesn't answer. Is it still running?");
  });
  const answer = await reply.json().catch(() => ({ error: "Something went wrong. The terminal may say more." }));
  if (!reply.ok) throw new Error(answer.error);
  return answer;
}

export function show(said, isWaiting = false) {
  toast.firstElementChild.replaceChildren(...said.map(({ text, caution }) =>
    Object.assign(document.createElement("p"), { textContent: text, className: caution ? "caution" : "" })));
  toast.classList.toggle("waiting", isWaiting);
  toast.hidden = !said.length;
}

/** In the place for it within `part`, or else in the toast. */
export function complain(error, part) {
  const place = part?.querySelector("[role=alert]");
  show(place ? [] : [{ text: error.message, caution: true }]);
  if (place) Object.assign(place, { textContent: error.message, hidden: false });
}

/** Loading the same page again keeps its place, and the control that has the focus. */
export function follow({ said, go }) {
  sessionStorage.setItem(CARRIED, JSON.stringify({ said, focus: go ? "" : document.activeElement.id }));
  if (go) location.assign(go);
  else location.reload();
}

/** One change at a time. `work` gives the reply to follow. */
export async function change(words, part, work) {
  if (isBusy) return;
  isBusy = true;
  document.body.ariaBusy = true;
  show([{ text: words }], true);
  try {
    follow(await work());
  } catch (error) {
    isBusy = false;
    document.body.ariaBusy = null;
    complain(error, part);
  }
}

/** A name that ends in [] gives a list. */
function fieldsOf(form, submitter) {
  const data = new FormData(form, submitter);
  return Object.fromEntries([...data.keys()].map(name =>
    name.endsWith("[]") ? [name.slice(0, -2), data.getAll(name)] : [name, data.get(name)]));
}

async function send(form, submitter) {
  const reply = await post(submitter?.getAttribute("formaction") ?? form.action, fieldsOf(form, submitter));
  // What this page shows may have come with the change that was undone.
  if (form.matches(".undo") && !(await fetch(location)).ok) reply.go = "/";
  return reply;
}

document.addEventListener("submit", event => {
  const { target: form, submitter } = event;
  if (form.method !== "post") return;
  event.preventDefault();
  change(submitter?.dataset.busy ?? "One moment…", form, () => send(form, submitter));
});

document.addEventListener("click", ({ target }) => {
  if (target.dataset.opens) document.getElementById(target.dataset.opens).showModal();
  if (target.matches("[data-closes]")) target.closest("dialog").close();
  if (target.matches(".toast > button")) show([]);
});

// A box that is left for a button must not swallow that click, so text waits for "Apply".
document.addEventListener("change", ({ target }) => {
  if (target.matches("[data-on-change] :is(select, [type=checkbox])")) target.form.requestSubmit();
});

document.addEventListener("keydown", event => {
  const { key, target } = event;
  if (!target.matches("[data-on-change] *")) return;
  if (key === "Enter" && target.matches("input")) {
    event.preventDefault();  // or it would press the first button, which may start a training
    target.form.requestSubmit();
  } else if (key.startsWith("Arrow") && target.matches("select")) {
    event.preventDefault();  // or each choice on the way would be sent
    target.showPicker();
  }
});

// A page that the browser has kept for "back" would show counts that have changed since.
addEventListener("pageshow", event => event.persisted && location.reload());

const carried = JSON.parse(sessionStorage.getItem(CARRIED));
sessionStorage.removeItem(CARRIED);
show(carried?.said ?? []);
if (carried?.focus) document.getElementById(carried.focus)?.focus();
