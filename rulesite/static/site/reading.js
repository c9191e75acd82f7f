// Copying a citation, and opening a cross-reference in place. Without this script both are plain links.

const words = document.body.dataset;
const peeks = new WeakMap();

async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    // A site on a home network has no HTTPS, and so no clipboard API.
    const focused = document.activeElement;
    const field = Object.assign(document.createElement("textarea"), { value: text, className: "unseen" });
    focused.after(field);
    field.select();
    document.execCommand("copy");
    field.remove();
    focused.focus();
  }
  document.dispatchEvent(new CustomEvent("notice", { detail: words.copied }));
}

function citationOf(control) {
  const address = new URL(control.dataset.copy, location.href).href;
  if (!control.dataset.citation) return address;
  const wording = control.closest(".rule, .focus")?.querySelector("[data-wording]");
  const paragraphs = [...(wording?.children ?? [])].filter((block) => !block.matches(".peek"));
  const quoted = paragraphs.map((block) => block.innerText).join("\n");
  return [quoted && `“${quoted}”`, control.dataset.citation, address].filter(Boolean).join("\n");
}

function closePeek(link) {
  peeks.get(link).remove();
  peeks.delete(link);
  link.setAttribute("aria-expanded", "false");
  link.focus();
}

async function openPeek(link) {
  const panel = Object.assign(document.createElement("div"), { className: "peek", tabIndex: -1, hidden: true });
  peeks.set(link, panel);
  (link.closest(".table, .prose > ul") ?? link.closest("p, li") ?? link).after(panel);
  let status = 0;
  panel.addEventListener("htmx:afterRequest", (event) => (status = event.detail.xhr.status), { once: true });
  await htmx.ajax("GET", link.pathname + link.search, { source: panel, target: panel }).catch(() => {});
  if (!panel.hasChildNodes()) {
    panel.remove();
    peeks.delete(link);
    // A refusal's own page explains it. Any other failure has had its notice.
    if (status && status < 500) location.assign(link.href);
    return;
  }
  const close = Object.assign(document.createElement("button"), { className: "close icon", textContent: "×" });
  close.setAttribute("aria-label", words.close);
  close.addEventListener("click", () => closePeek(link));
  panel.addEventListener("keydown", (event) => {
    if (event.key !== "Escape") return;
    event.stopPropagation();
    closePeek(link);
  });
  panel.append(close);
  panel.hidden = false;
  link.setAttribute("aria-expanded", "true");
  panel.focus({ preventScroll: true });
  panel.scrollIntoView({ block: "nearest" });
}

document.addEventListener("click", (event) => {
  const control = event.target.closest("[data-copy], [data-peek], [data-print]");
  if (!control || event.metaKey || event.ctrlKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  if ("copy" in control.dataset) copy(citationOf(control));
  else if ("print" in control.dataset) print();
  else if (peeks.has(control)) closePeek(control);
  else openPeek(control);
});

document.addEventListener("htmx:load", ({ target }) => {
  if (target.matches("[data-unfolded]")) target.focus({ preventScroll: true });
});

const sidebar = document.querySelector(".sidebar");
const here = sidebar?.querySelector("[aria-current]");
if (here) sidebar.scrollTop = here.offsetTop - sidebar.clientHeight / 2;
