"use strict";

django.jQuery(($) => {
  const game = $("#id_game");
  $(".rs-picker").each((_, picker) => {
    $(picker)
      .select2({
        theme: "admin-autocomplete",
        width: "100%",
        placeholder: picker.disabled ? "" : "Type to search",
        allowClear: !picker.multiple,
        ajax: {
          url: picker.dataset.choices,
          delay: 150,
          data: ({ term }) => ({ term, game: picker.dataset.game ?? game.val() }),
        },
      })
      // Select2 tells only jQuery of a change, and the preview listens to the page's own events.
      .on("change", () => picker.dispatchEvent(new Event("input", { bubbles: true })))
      .on("select2:open", () => document.querySelector(".select2-dropdown .select2-search__field")?.focus());
  });
  game.on("change", () => $(".rs-picker").val(null).trigger("change"));
});
