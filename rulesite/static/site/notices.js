// Brief messages, and keeping the page when the network is lost. Any script may send a "notice" event.

const words = document.body.dataset;
const toast = document.getElementById("toast");
let timer;

function say(text) {
  toast.textContent = text;
  clearTimeout(timer);
  timer = setTimeout(() => toast.replaceChildren(), 1500 + 80 * text.length);
}

document.addEventListener("notice", (event) => say(event.detail));

// Suggestions come unasked, so nobody is waiting to hear that they failed.
for (const [name, text] of [["htmx:sendError", words.offline], ["htmx:responseError", words.failed]]) {
  document.addEventListener(name, (event) => event.target.matches("#q") || say(whyUnavailable(event.detail.xhr) || text));
}

function whyUnavailable(reply) {
  return reply?.status === 503 && reply.getResponseHeader("Content-Type") === "text/plain" && reply.responseText;
}

// A browser may say that it is offline and still reach a site on its own machine, so we try first.
function unlessOffline(event, proceed) {
  if (navigator.onLine || event.defaultPrevented) return;
  event.preventDefault();
  fetch(document.querySelector("link[rel=icon]").href, { method: "HEAD", cache: "no-store" }).then(proceed, () => say(words.offline));
}

let isRetry = false;

addEventListener("submit", (event) => {
  if (isRetry) return;
  unlessOffline(event, () => {
    isRetry = true;
    event.target.requestSubmit(event.submitter);
    isRetry = false;
  });
});

addEventListener("click", (event) => {
  const link = event.target.closest("a[href]:not([href^='#'])");
  if (!link || event.metaKey || event.ctrlKey || event.shiftKey || event.altKey) return;
  unlessOffline(event, () => location.assign(link.href));
});
