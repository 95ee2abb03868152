/* A service worker that keeps a flow's pages, so that they open with no network. A newer page wins if it comes in time. */
const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const PATIENCE_MS = 3000;
const shelf = () => caches.open(`flowrun:${worker.registration.scope}`);

/* flowrun/site/installing.py writes this in. */
/** @type {string[]} */
const FILES = ["play.html", "play.webmanifest", "icon.png"];
const KEPT = FILES.map((file) => new URL(file, worker.registration.scope).href);

async function freshest(/** @type {string} */ address) {
  const cache = await shelf();
  const kept = await cache.match(address);
  const fetched = fetch(address, { cache: "no-cache" }).then(async (response) => {
    if (!response.ok) return kept ?? response;
    // A browser refuses to open a page from a response that was redirected, as "play.html" is to "play" on some hosts.
    const fresh = new Response(await response.blob(), response);
    await cache.put(address, fresh.clone());
    return fresh;
  });
  if (!kept) return fetched;
  return Promise.race([fetched.catch(() => kept), new Promise((resolve) => setTimeout(resolve, PATIENCE_MS, kept))]);
}

worker.addEventListener("install", (event) => event.waitUntil(Promise.all([...KEPT.map(freshest), worker.skipWaiting()])));
worker.addEventListener("activate", (event) => event.waitUntil(worker.clients.claim()));
worker.addEventListener("fetch", (event) => {
  const asked = event.request.url.replace(/[?#].*/, "");
  const address = KEPT.find((each) => each === asked || each === `${asked}.html`);
  if (address) event.respondWith(freshest(address));
});
