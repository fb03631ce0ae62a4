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
let isRemoved = false;
const progress = new BroadcastChannel(CACHE);

async function download(cache, name) {
  const response = await fetch(name, { cache: "no-cache" });
  if (!response.ok) throw new Error(`${name} answers ${response.status}`);
  // The body is copied, since a response that was redirected may not answer a navigation.
  const body = await response.blob();
  if (name.endsWith(".json")) JSON.parse(await body.text()); // A hotspot's login page is not a pack.
  await cache.put(name, new Response(body, { headers: { "Content-Type": response.headers.get("Content-Type") } }));
}

/** Stores every file of a build that is not there yet, and only then switches the copy over to it. */
async function save(build) {
  isRemoved = false;
  const cache = await caches.open(CACHE);
  const names = [...Object.values(build.packs), ...Object.keys(build.loose).map((name) => looseName(build, name))];
  const present = new Set((await cache.keys()).map((request) => request.url));
  const waiting = names.filter((name) => !present.has(absolute(name)));
  const total = waiting.length;
  if (!total && build.id === (await (await stored(MANIFEST))?.json())?.id) return;
  let done = 0;
  const work = async () => {
    while (waiting.length) {
      await download(cache, waiting.shift());
      progress.postMessage({ done: ++done, total });
    }
  };
  // Three downloads at a time leave room for the reader's own requests.
  await Promise.allSettled([work(), work(), work()]);
  if (done < total) throw new Error("the build has not fully arrived");
  await cache.put(MANIFEST, new Response(JSON.stringify(build)));
  openPacks.clear();
  const wanted = new Set([MANIFEST, ...names].map(absolute));
  for (const address of present) if (!wanted.has(address)) await cache.delete(address);
}

async function remove() {
  isRemoved = true;
  await Promise.all([registration.unregister(), caches.delete(CACHE)]);
  return new Response("");
}

const failure = (outcome) => new Response(outcome, { status: 503 });

/**
 * Files go missing during an upload, so that alone never costs the copy. It gives way only to another site that
 * answers at the reader's address, as happens on localhost.
 */
async function withoutManifest(page) {
  if ((await fetch("worker.js", { cache: "no-cache" })).status !== 404) return failure("incomplete");
  const found = await fetch(Object.assign(new URL(registration.scope), { pathname: page }), { cache: "no-cache" });
  if (!found.ok) return failure("gone");
  return (await found.text()).includes("assets/page.js") ? failure("incomplete") : remove();
}

/** Brings the copy up to date. Answers with the id of its build, with nothing if it was removed, or with a failure. */
async function refresh(page) {
  const response = await fetch(MANIFEST, { cache: "no-cache" });
  if (response.status === 404) return withoutManifest(page);
  const build = await response.json();
  return save(build).then(() => new Response(build.id), () => failure("incomplete"));
}

const inTurn = (job) => navigator.locks.request(CACHE, job);

/** A page of an earlier release names no address, and would take the text of a failure for a new build. */
async function answerRefresh(page) {
  const answer = await inTurn(() => refresh(page ?? new URL(registration.scope).pathname));
  return answer.ok || page ? answer : Response.error();
}

async function install() {
  await inTurn(async () => save(await (await fetch(MANIFEST, { cache: "no-cache" })).json()));
  await skipWaiting();
}

async function packed(build, name) {
  const folder = name.split("/").slice(0, -1).slice(0, 2).join("/");
  if (!Object.hasOwn(build.packs, folder)) return null;
  const pack = build.packs[folder];
  if (!openPacks.has(pack)) openPacks.set(pack, stored(pack).then((found) => found.json()));
  const files = await openPacks.get(pack);
  if (!Object.hasOwn(files, `${name} from`)) return Object.hasOwn(files, name) ? files[name] : null;
  // An event's page is packed as its difference from the book's.
  const [usual, ...pieces] = files[`${name} from`];
  const parts = (await packed(build, usual)).match(/[^"#<]+|["#<]/g);
  return pieces.flatMap((piece) => (typeof piece === "string" ? piece : parts.slice(...piece))).join("");
}

async function fileOf(build, name) {
  if (Object.hasOwn(build.loose, name)) return (await stored(looseName(build, name))).blob();
  const text = await packed(build, name);
  return text !== null && new Blob([text], { type: `${TYPES[name.split(".").pop()]}; charset=utf-8` });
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

/** A page that came from the copy just before its removal finds no script, and so could not reload itself. */
async function fromServer({ request, clientId }) {
  const response = await fetch(request);
  if (isRemoved && !response.ok && request.destination === "script") {
    clients.get(clientId).then((page) => page?.navigate(page.url.split("#")[0]));
  }
  return response;
}

addEventListener("install", (event) => event.waitUntil(install()));
addEventListener("activate", (event) => event.waitUntil(clients.claim()));
addEventListener("fetch", (event) => {
  const { request } = event;
  if (request.method !== "GET" || !request.url.startsWith(registration.scope)) return;
  const [address, query] = request.url.split("?");
  if (address === absolute("offline/refresh")) event.respondWith(answerRefresh(new URLSearchParams(query).get("page")));
  else if (address === absolute("offline/remove")) event.respondWith(inTurn(remove));
  else event.respondWith(fromCopy(request.url).catch(() => fromServer(event)));
});
