// Suggestions under the question box, and a language model's answer as it is written.

const box = document.getElementById("q");
const list = document.getElementById("suggestions");

function showSuggestions(isShown) {
  list.hidden = !isShown || !list.querySelector("a");
  box.setAttribute("aria-expanded", String(!list.hidden));
  choose(null);
}

function choose(option) {
  for (const other of list.children) other.setAttribute("aria-selected", String(other === option));
  if (option) box.setAttribute("aria-activedescendant", option.id);
  else box.removeAttribute("aria-activedescendant");
}

function steer(event) {
  const options = [null, ...list.children];
  const chosen = list.querySelector('[aria-selected="true"]');
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (step) {
    if (list.hidden) showSuggestions(true);
    if (!list.hidden) choose(options.at((options.indexOf(chosen) + step) % options.length));
  } else if (event.key === "Escape" && !list.hidden) showSuggestions(false);
  else if (event.key === "Enter" && chosen) chosen.click();
  else return;
  event.preventDefault();
}

if (list) {
  box.setAttribute("role", "combobox");
  box.setAttribute("aria-controls", list.id);
  box.setAttribute("aria-autocomplete", "list");
  showSuggestions(false);
  list.addEventListener("htmx:afterSwap", () => showSuggestions(document.activeElement === box));
  list.addEventListener("mousedown", (event) => event.preventDefault()); // The box keeps the focus.
  box.addEventListener("blur", () => showSuggestions(false));
  box.addEventListener("keydown", steer);
}

document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || !box || event.ctrlKey || event.metaKey || event.target.matches("input, textarea, select")) return;
  event.preventDefault();
  box.select();
});

async function* linesOf(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = (rest + chunk.value).split("\n");
    rest = lines.pop();
    yield* lines;
  }
}

// So that a reload, Back or a copied address finds the conversation, and the rating given to it.
// With the question log off it has no address, and the browser's history keeps it instead.
function keepPlace() {
  const thread = document.querySelector(".thread");
  const { address } = [...thread.querySelectorAll(".answer")].at(-1).dataset;
  history.replaceState(address ? null : { thread: thread.innerHTML }, "", address);
}

if (history.state?.thread) htmx.swap(".thread", history.state.thread, { swapStyle: "innerHTML" });

document.addEventListener("htmx:beforeSwap", (event) => {
  if (event.target.matches(".thread .rating")) keepPlace();
});

async function stream(form) {
  const body = new FormData(form);
  const draft = document.getElementById("writing").content.firstElementChild.cloneNode(true);
  const [step, lead] = [draft.querySelector(".step"), draft.querySelector(".lead")];
  const interim = form.matches(".follow-up") ? null : document.querySelector(".thread > .answer");
  form.after(draft);
  form.hidden = true;
  try {
    const response = await fetch(form.action, { method: "POST", body, headers: { Accept: "application/x-ndjson" } });
    for await (const line of linesOf(response)) {
      const event = JSON.parse(line);
      if (event.type === "step") step.textContent = event.step.label;
      if (event.type === "text") lead.textContent = (event.restart ? "" : lead.textContent) + event.text;
      if (event.type !== "answer") continue;
      for (const stale of [interim, ...document.querySelectorAll("form[data-stream]")]) stale?.remove();
      const thread = draft.parentElement;
      htmx.swap(draft, event.html, { swapStyle: "outerHTML" });
      keepPlace();
      return [...thread.querySelectorAll(".answer")].at(-1).focus();
    }
    throw new Error("The answer was cut off.");
  } catch {
    draft.remove();
    form.hidden = false;
    form.querySelector("[role=alert]").hidden = false;
  }
}

// A model costs money, so it starts unasked only for someone who typed the question in this tab:
// never for a crawler, a link preview or a reload.
document.addEventListener("submit", (event) => {
  if (event.target.matches("[data-asks]")) sessionStorage.setItem("asked", "yes");
  if (!event.target.matches("[data-stream]")) return;
  event.preventDefault();
  stream(event.target);
});

const offer = document.querySelector("form.offer");
const wasAsked = sessionStorage.getItem("asked");
sessionStorage.removeItem("asked");
if (offer && wasAsked) stream(offer);
