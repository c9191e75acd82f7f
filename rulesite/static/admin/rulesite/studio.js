"use strict";

// The pages work without this. It hides what does not apply, and looks after the Markdown editor.
(() => {
  const [game, book, files, text] = ["id_game", "id_book", "id_files", "text"].map((id) => document.getElementById(id));

  function offerBooksOfGame() {
    const games = new Map(book.dataset.games.split(" ").map((pair) => pair.split(":")));
    for (const group of book.querySelectorAll("optgroup")) {
      group.hidden = group.disabled = games.get(group.firstElementChild?.value) !== game.value;
      if (group.hidden && group.contains(book.selectedOptions[0])) book.value = "";
    }
  }

  function askAboutSeveral() {
    const NO_DOCUMENT = /\.(csv|tsv|tab|xls[xm]?|ods|(nd)?jsonl?|zip|png|jpe?g|gif|webp|svg|bmp|tiff?)(\.gz(ip)?)?$/i;
    document.getElementById("several").hidden = [...files.files].filter((file) => !NO_DOCUMENT.test(file.name)).length < 2;
  }

  function setUpEditor() {
    const { form } = text;
    const sheet = document.getElementById("sheet");
    const place = `cursor:${location.pathname}`;
    let unsaved = "unsaved" in form.dataset;

    function followCursor() {
      form.line.value = text.value.slice(0, text.selectionStart).split("\n").length - 1;
      const above = [...sheet.querySelectorAll("[data-line]")].filter((one) => +one.dataset.line <= +form.line.value);
      if (above.length) sheet.scrollTop = above.at(-1).offsetTop - sheet.clientHeight / 2;
    }

    text.addEventListener("input", () => (unsaved = true));
    for (const event of ["keyup", "click"]) text.addEventListener(event, followCursor);
    sheet.addEventListener("htmx:afterSwap", followCursor);
    form.addEventListener("submit", () => {
      unsaved = false;
      sessionStorage.setItem(place, `${text.selectionStart} ${text.scrollTop}`);
    });
    form.addEventListener("keydown", (event) => {
      if (event.key === "s" && (event.ctrlKey || event.metaKey)) {
        event.preventDefault();
        form.requestSubmit(form.save);
      }
    });
    addEventListener("beforeunload", (event) => unsaved && event.preventDefault());

    const [cursor, scrolled] = (sessionStorage.getItem(place) ?? "0 0").split(" ").map(Number);
    sessionStorage.removeItem(place);
    text.setSelectionRange(cursor, cursor);
    text.scrollTop = scrolled;
    if (cursor) followCursor();
  }

  if (book?.dataset.games) {
    offerBooksOfGame();
    game.addEventListener("change", offerBooksOfGame);
  }
  if (files) {
    askAboutSeveral();
    files.addEventListener("change", askAboutSeveral);
  }
  if (text) setUpEditor();

  for (const form of document.querySelectorAll("form[data-busy]")) {
    const button = form.querySelector("button");
    const label = button?.textContent;
    form.addEventListener("submit", () => Object.assign(button, { disabled: true, textContent: form.dataset.busy }));
    addEventListener("pageshow", () => button && Object.assign(button, { disabled: false, textContent: label }));
  }
})();
