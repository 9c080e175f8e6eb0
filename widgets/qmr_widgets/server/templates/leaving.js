// Voila would stop the kernel on "beforeunload", even if the visitor then chose to stay. Stop it once the page has gone.
addEventListener("beforeunload", (event) => {
  event.stopImmediatePropagation();
  if (document.querySelector(".qmr-unsaved")) event.preventDefault();
});
addEventListener("pagehide", () => {
  const { kernelId } = JSON.parse(document.getElementById("jupyter-config-data").textContent);
  const form = new FormData();
  form.append("_xsrf", document.cookie.match(/\b_xsrf=([^;]*)/)?.[1]);
  navigator.sendBeacon(`/voila/api/shutdown/${kernelId}`, form);
});
addEventListener("pageshow", (event) => event.persisted && location.reload());
