// Keeps the whole site for use without reception. BUILD, above, is written by site/offline.py.
// A build is taken over whole or not at all, so pages never meet another build's scripts.
const CACHE = `aswritten ${registration.scope}`;
const TYPES = { html: "text/html", js: "text/javascript", css: "text/css", svg: "image/svg+xml" };

const absolute = (name) => new URL(name, registration.scope).href;
const looseAddress = (name) => absolute(`${name.split("/").map(encodeURIComponent).join("/")}?v=${BUILD.loose[name]}`);
const wanted = [...Object.values(BUILD.packs).map(absolute), ...Object.keys(BUILD.loose).map(looseAddress)];
const opened = new Map();

async function fetchWhatIsNew() {
  const cache = await caches.open(CACHE);
  const keep = async (address) => {
    if (await cache.match(address)) return;
    const response = await fetch(address, { cache: "no-cache" });
    if (!response.ok) throw new Error(`${address} answers ${response.status}`);
    // A copy, since a response that was redirected may not answer a navigation.
    const headers = { "Content-Type": response.headers.get("Content-Type") };
    const body = await response.blob();
    if (address.endsWith(".json")) JSON.parse(await body.text()); // A hotspot's login page is no pack.
    await cache.put(address, new Response(body, { headers }));
  };
  // A few at a time, which leaves the reader's own requests some room.
  const waiting = [...wanted];
  const work = async () => {
    while (waiting.length) await keep(waiting.shift());
  };
  await Promise.all([work(), work(), work()]);
}

async function dropWhatIsOld() {
  const cache = await caches.open(CACHE);
  for (const request of await cache.keys()) if (!wanted.includes(request.url)) await cache.delete(request);
}

async function kept(address) {
  const path = decodeURIComponent(new URL(address).pathname.slice(new URL(registration.scope).pathname.length));
  const cache = await caches.open(CACHE);
  // Some hosts drop ".html" from addresses.
  for (const name of path === "" || path.endsWith("/") ? [`${path}index.html`] : [path, `${path}.html`]) {
    if (Object.hasOwn(BUILD.loose, name)) return cache.match(looseAddress(name));
    const folder = name.split("/").slice(0, -1).slice(0, 2).join("/");
    if (!Object.hasOwn(BUILD.packs, folder)) continue;
    if (!opened.has(folder)) opened.set(folder, cache.match(absolute(BUILD.packs[folder])).then((pack) => pack.json()));
    const files = await opened.get(folder);
    if (Object.hasOwn(files, name)) {
      return new Response(files[name], { headers: { "Content-Type": `${TYPES[name.split(".").pop()]}; charset=utf-8` } });
    }
  }
  return undefined;
}

addEventListener("install", (event) => event.waitUntil(fetchWhatIsNew().then(() => skipWaiting())));
addEventListener("activate", (event) => event.waitUntil(dropWhatIsOld().then(() => clients.claim())));
addEventListener("fetch", (event) => {
  const { request } = event;
  if (request.method !== "GET" || !request.url.startsWith(registration.scope)) return;
  event.respondWith(
    kept(request.url)
      .catch(() => undefined)
      .then((response) => response ?? fetch(request)),
  );
});
