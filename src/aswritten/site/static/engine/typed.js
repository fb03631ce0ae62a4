// Reads a number as a player types it. ask/parse/value_text.py is its twin, and one table of cases tests both.
aswritten.typed = (() => {
  const { say, fractions } = aswritten;
  const NUMBER = /^([-+−–]?)\s*(?:(?:(\d{1,99})\s+)?(\d{1,99})\/(\d{1,99})|(\d{0,99}[.,]\d{1,99}|\d{1,99}))\s*([^\d.,;/\s][^\d,;]*)?$/;

  const folded = (unit) => unit.toLowerCase().replace(/\.$/, "").normalize("NFD").replace(/\p{M}/gu, "");

  /** Returns the `number`, or else the `fault` in words. `shape.spellings` lists what may follow the number. */
  return function typed(text, shape) {
    const spelt = text.replace(/[¼-¾⅐-⅞]/g, (part) => ` ${part.normalize("NFKC")}`).replaceAll("⁄", "/");
    const [found, sign, whole = "0", above, below, decimal, unit] = NUMBER.exec(spelt.trim()) ?? [];
    const hint = { fault: shape.kind === "int" ? say("Enter a whole number.") : say("Enter a number, such as 2.5 or 7/2.") };
    if (!found || (below && !BigInt(below))) return hint;
    if (/^[1-9]\d{0,2}[.,]\d00$/.test(decimal)) return { fault: say("This could be thousands or a decimal. Leave out the separator, or the last zeros.") };
    if (unit && !shape.spellings.map(folded).includes(folded(unit))) {
      return shape.unit ? { fault: say("Enter this in the rule’s own unit: {unit}", { unit: shape.unit.trim() }) } : hint;
    }
    const { n, d } = decimal ? fractions.parse(`0${decimal}`) : fractions.fraction(BigInt(whole) * BigInt(below) + BigInt(above), BigInt(below));
    return shape.kind === "int" && d !== 1n ? hint : { number: { n: "+".includes(sign) ? n : -n, d } };
  };
})();
