// The service worker, which keeps a copy of the whole site for use without reception.
// A new build replaces the copy whole or not at all. It arrives as data (see site/offline.py) and not as a
// new worker, because a browser delays a new worker for as long as the old one has requests to answer.
const CACHE = `aswritten ${registration.scope}`;
const MANIFEST = "offline/build.json";
const TYPES = { html: "text/html", js: "text/javascript", css: "text/css", svg: "image/svg+xml" };

const absolute = (name) => new URL(name, registration.scope).href;
const stored = (name) => caches.match(absolute(name), { cacheName: CACHE });
const looseName = (build, name) => `${name.split("/").map(encodeURIComponent).join("/")}?v=${build.loose[name]}`;
const openPacks = new Map();

async function download(cache, name) {
  if (await stored(name)) return;
  const response = await fetch(name, { cache: "no-cache" });
  if (!response.ok) throw new Error(`${name} answers ${response.status}`);
  // The body is copied, since a response that was redirected may not answer a navigation.
  const body = await response.blob();
  if (name.endsWith(".json")) JSON.parse(await body.text()); // A hotspot's login page is not a pack.
  await cache.put(name, new Response(body, { headers: { "Content-Type": response.headers.get("Content-Type") } }));
}

/** Brings the copy up to date and returns the id of its build, or null if the server has no site any more. */
async function refresh() {
  const response = await fetch(MANIFEST, { cache: "no-cache" });
  if (response.status === 404) return null;
  const build = await response.json();
  if (build.id === (await (await stored(MANIFEST))?.json())?.id) return build.id;
  const cache = await caches.open(CACHE);
  const waiting = [...Object.values(build.packs), ...Object.keys(build.loose).map((name) => looseName(build, name))];
  const wanted = [MANIFEST, ...waiting].map(absolute);
  // Three downloads at a time leave room for the reader's own requests.
  const work = async () => {
    while (waiting.length) await download(cache, waiting.shift());
  };
  await Promise.all([work(), work(), work()]);
  await cache.put(MANIFEST, new Response(JSON.stringify(build)));
  openPacks.clear();
  for (const request of await cache.keys()) if (!wanted.includes(request.url)) await cache.delete(request);
  return build.id;
}

/** If the site is gone, something else may live here now, as on localhost, so the copy is removed. */
async function answerRefresh() {
  const id = await navigator.locks.request(CACHE, refresh);
  if (!id) await Promise.all([registration.unregister(), caches.delete(CACHE)]);
  return new Response(id);
}

async function fileOf(build, name) {
  if (Object.hasOwn(build.loose, name)) return (await stored(looseName(build, name))).blob();
  const folder = name.split("/").slice(0, -1).slice(0, 2).join("/");
  if (!Object.hasOwn(build.packs, folder)) return null;
  const pack = build.packs[folder];
  if (!openPacks.has(pack)) openPacks.set(pack, stored(pack).then((found) => found.json()));
  const files = await openPacks.get(pack);
  return Object.hasOwn(files, name) && new Blob([files[name]], { type: `${TYPES[name.split(".").pop()]}; charset=utf-8` });
}

/** Each page is stamped with its build, so that it can tell at any later time whether it is out of date. */
async function fromCopy(address) {
  const path = decodeURIComponent(new URL(address).pathname.slice(new URL(registration.scope).pathname.length));
  const build = await (await stored(MANIFEST)).json();
  // Some hosts drop ".html" from addresses.
  for (const name of path === "" || path.endsWith("/") ? [`${path}index.html`] : [path, `${path}.html`]) {
    const file = await fileOf(build, name);
    const stamp = name.endsWith(".html") ? `<meta name="aswritten-build" content="${build.id}">` : "";
    if (file) return new Response(new Blob([file, stamp], { type: file.type }));
  }
  throw new Error(`${path} is not in the copy`);
}

addEventListener("install", (event) => event.waitUntil(navigator.locks.request(CACHE, refresh).then(() => skipWaiting())));
addEventListener("activate", (event) => event.waitUntil(clients.claim()));
addEventListener("fetch", (event) => {
  const { request } = event;
  if (request.method !== "GET" || !request.url.startsWith(registration.scope)) return;
  if (request.url === absolute("offline/refresh")) event.respondWith(answerRefresh());
  else event.respondWith(fromCopy(request.url).catch(() => fetch(request)));
});
