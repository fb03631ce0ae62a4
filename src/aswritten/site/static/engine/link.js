// Writes and reads the link to a ruling, as docs/publishing.md specifies it and reference/addresses.py writes it.
aswritten.link = (() => {
  const encode = (text) => (/^[\w.?-]*$/.test(text) ? text : encodeURIComponent(text).replace(/%2F|%2C|%3F/g, decodeURIComponent));

  function write(rule, entries) {
    const pairs = [["v1", rule.name], ...entries, ["rule-version", rule.version]];
    return pairs.map(([key, text]) => `${encode(key)}=${encode(text)}`).join("&");
  }

  /** Returns a link's pairs in order, with a `fault` if it is damaged or the rule has changed, or null if it is not a link. */
  function pairsOf(rule, fragment) {
    if (!/^v\d|=|%3D/i.test(fragment)) return null;
    const [[format, name], ...pairs] = new URLSearchParams(fragment);
    if (format !== "v1" || name !== rule.name) {
      return { pairs: [], fault: format !== "v1" && /^v\d+$/.test(format) ? "link_newer" : "link_damaged" };
    }
    // Without the version, the last value may have lost its end: 1 where 10 was meant.
    const [lastKey, lastText] = pairs.pop() ?? [];
    // A chat may take the punctuation after a link for a part of it.
    const [, version] = /^([0-9a-f]{8})[^\p{L}\p{N}]*$/u.exec(lastText) ?? [];
    return { pairs, fault: lastKey !== "rule-version" || !version ? "link_cut" : version === rule.version ? null : "link_changed" };
  }

  /** Returns the same as `entries`, without any key that stands twice. */
  function read(rule, fragment) {
    const { pairs, fault } = pairsOf(rule, fragment) ?? {};
    if (!pairs) return null;
    const entries = new Map(pairs);
    const keys = pairs.map(([key]) => key);
    for (const key of keys) if (keys.indexOf(key) !== keys.lastIndexOf(key)) entries.delete(key);
    return { entries, fault: fault !== "link_cut" && entries.size < pairs.length ? "link_damaged" : fault };
  }

  return { write, read, pairsOf };
})();
