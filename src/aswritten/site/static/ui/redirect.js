// index.html and ruling.html have no language: they send the reader on to a page in theirs.
(() => {
  const links = [...document.querySelectorAll("a[hreflang]")];
  const own = aswritten.preferred(links) ?? links.find((link) => link.hreflang === document.documentElement.lang);
  const rules = JSON.parse(document.querySelector(".rule-addresses").textContent);
  if (!rules) return location.replace(own.href + location.search);

  function forward() {
    const [[format, name] = []] = new URLSearchParams(location.hash.slice(1));
    const event = new URLSearchParams(location.search).get("event");
    const key = [`${event}/${name}`, name].find((each) => Object.hasOwn(rules, each));
    if (format === "v1" && key) {
      const carried = event && key === name ? `?event=${encodeURIComponent(event)}` : "";
      return location.replace(new URL(rules[key], own.href).href + carried + location.hash);
    }
    const whole = location.hash.includes("&rule-version=");
    const fault = format !== "v1" && /^v\d+$/.test(format) ? "newer" : format === "v1" && whole ? "gone" : "damaged";
    const notice = document.querySelector(".notice[hidden], .notice[lang]");
    Object.assign(notice, { hidden: false, lang: own.lang, textContent: own.dataset[fault] });
  }

  addEventListener("hashchange", forward);
  forward();
})();
