"use strict";

// The proofreading page works without this. It adds the keys, and brings the section's print into view.
(() => {
  const [form, sheets] = ["proof", "sheets"].map((id) => document.getElementById(id));
  if (!form) return;
  let unsaved = "unsaved" in form.dataset;

  form.addEventListener("input", () => (unsaved = true));
  form.addEventListener("submit", () => (unsaved = false));
  addEventListener("beforeunload", (event) => unsaved && event.preventDefault());

  addEventListener("keydown", (event) => {
    const isTyping = event.target.matches("input, textarea, select");
    const withControl = event.ctrlKey || event.metaKey;
    let act;
    if (event.key === "Enter" && withControl) act = () => form.requestSubmit(form.right);
    else if (isTyping) act = event.key === "Escape" && (() => event.target.blur());
    else if (withControl || event.altKey || event.repeat) return;
    else if (event.key === "e") act = () => form.elements.text.focus();
    else {
      const control = [...document.querySelectorAll("[data-key]")].find((one) => one.dataset.key === event.key);
      act = control && (() => control.click());
    }
    if (!act) return;
    event.preventDefault();
    event.stopPropagation();
    act();
  }, true);

  addEventListener("load", () => {
    const frame = sheets?.querySelector("span");
    if (!frame) return;
    const [inner, outer] = [frame, sheets].map((element) => element.getBoundingClientRect());
    sheets.scrollBy(inner.left - outer.left - 12, inner.top - outer.top - 40);
  });
})();
