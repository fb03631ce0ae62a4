// index.html and ruling.html have no language: they send the reader on to a page in theirs.
(() => {
  const links = [...document.querySelectorAll("a[hreflang]")];
  const own = aswritten.preferred(links) ?? links.find((link) => link.hreflang === document.documentElement.lang);
  const rules = JSON.parse(document.querySelector(".rule-addresses").textContent);
  if (!rules) return location.replace(own.href + location.search);

  function forward() {
    const [[format, name] = []] = new URLSearchParams(location.hash.slice(1));
    if (format === "v1" && Object.hasOwn(rules, name)) {
      return location.replace(new URL(rules[name], own.href).href + location.hash);
    }
    const whole = location.hash.includes("&rule-version=");
    const fault = format !== "v1" && /^v\d+$/.test(format) ? "newer" : format === "v1" && whole ? "gone" : "damaged";
    const notice = document.querySelector(".notice[hidden], .notice[lang]");
    Object.assign(notice, { hidden: false, lang: own.lang, textContent: own.dataset[fault] });
  }

  addEventListener("hashchange", forward);
  forward();
})();
