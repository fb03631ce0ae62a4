// Goes through the river's site in a frame, as a reader would, and reports each path to the test's server.
const frame = document.querySelector("iframe");
const find = (selector) => frame.contentDocument?.querySelector(selector);
const tell = (what, text = "") => fetch(`/tell?${new URLSearchParams({ what, text })}`);
let awaited;

async function until(selector, words = "") {
  awaited = `${selector} with "${words}" in ${frame.contentWindow.location}`;
  await tell("waiting", awaited);
  while (!find(selector)?.textContent.includes(words)) await new Promise((resume) => setTimeout(resume, 50));
  return find(selector);
}

async function visit(address) {
  for (const src of ["about:blank", `/site/${address}`]) await new Promise((onload) => Object.assign(frame, { onload, src }));
  frame.contentWindow.addEventListener("error", (event) => tell("failed", event.message));
  frame.contentWindow.addEventListener("unhandledrejection", (event) => tell("failed", `${event.reason}`));
}

async function type(name, value) {
  Object.assign(await until(`input[name="${name}"]`), { value }).dispatchEvent(new Event("input", { bubbles: true }));
}

const tap = async (selector) => (await until(selector)).click();
const choose = (name, value) => tap(`input[name="${name}"][value="${value}"]`);

const PATHS = {
  // This comes first: WebKit never registers a worker again once a frame has been left in the midst of it.
  async saving() {
    await visit("en/index.html");
    await until(".offline[data-state=ready]");
  },

  async search() {
    await visit("en/index.html");
    await type("q", "reeds");
    await until(".results li", "Stroke length");
  },

  async ruling() {
    await visit("en/river/rules/stroke_length.html");
    await choose("in_reeds", "no");
    await until(".odds", "1/6");
    await choose("roll", "5");
    await until(".ruling .result", "5");
    await visit(`ruling.html${frame.contentWindow.location.hash}`);
    await until(".ruling .result", "5");
  },

  async play() {
    await visit("en/river/procedures/cross.html#v1=river.cross&reading-Diving=TIRES&reading-Reeds=HALVE&");
    await choose("frogs", "1");
    await type("width", "9");
    await tap(".take");
    await choose("rolls.0", "4");
    await tap(".take");
    await tap(".choice[name=swim]");
    await choose("roll", "4");
    await choose("pushes_on", "no");
    await tap(".take");
    await until("[data-path$=to_go] dd", "5");
    await visit("de/river/procedures/cross.html");
    await until("[data-path$=to_go]", "Felder bis zum Ufer5");
    await tap(".undo");
    await until("[data-path$=to_go] dd", "9");
    const { scrollWidth, clientWidth } = frame.contentDocument.documentElement;
    if (scrollWidth > clientWidth) throw new Error("the page scrolls sideways");
  },

  async offline() {
    await tell("no reception");
    for (const path of [PATHS.search, PATHS.ruling, PATHS.play]) await path();
  },
};

(async () => {
  for (const [name, path] of Object.entries(PATHS)) {
    await path();
    await tell("passed", name);
  }
})().catch((error) => tell("failed", `${error} while waiting for ${awaited}`));
