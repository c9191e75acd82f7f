"use strict";

document.addEventListener("click", async ({ target }) => {
  const toggle = target.closest("button.rs-toggle");
  if (toggle) {
    const branch = toggle.closest("li").querySelector("ul");
    branch.hidden = !branch.hidden;
    toggle.setAttribute("aria-expanded", String(!branch.hidden));
  }
  if (target.matches(".rs-unfold")) {
    target.nextElementSibling.hidden = false;
    target.remove();
  }
  if (target.dataset.copy) {
    const source = document.getElementById(target.dataset.copy);
    getSelection().selectAllChildren(source);
    // The clipboard API is missing on plain HTTP, such as a phone on the same network.
    await (navigator.clipboard?.writeText(source.textContent) ?? document.execCommand("copy"));
    target.textContent = "Copied";
  }
});

document.addEventListener("change", ({ target }) => {
  if (target.dataset.tickAll) {
    for (const box of target.form.querySelectorAll(`input[name="${target.dataset.tickAll}"]`)) {
      box.checked = target.checked;
    }
  }
  if ("submit" in target.dataset) target.form.submit();
});

// In a list, Enter on a tick would run the chosen action.
document.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && event.target.matches("#changelist-form [type=checkbox]")) event.preventDefault();
});

// The server acts once whatever it is sent, but the browser would show only its reply to the second click,
// which may be a refusal or lack a secret that is shown once. A list's form may stay on the page, to download.
const sentAt = new WeakMap();
const PATIENCE = 10_000;
addEventListener("submit", (event) => {
  const form = event.target;
  if (event.defaultPrevented || event.submitter?.formMethod === "dialog") return;
  if (!form.matches("[method=post]:not(#changelist-form)")) return;
  if (event.timeStamp - sentAt.get(form) < PATIENCE) event.preventDefault();
  else sentAt.set(form, event.timeStamp);
});
addEventListener("pageshow", () => [...document.forms].forEach((form) => sentAt.delete(form)));
