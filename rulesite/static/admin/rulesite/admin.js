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
