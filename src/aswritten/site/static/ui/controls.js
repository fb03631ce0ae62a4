// Makes the controls of a form. Each shows one entry's text, and reports a new one to `change`.
aswritten.controls = (() => {
  const { el, say, sentence, fractions, ranges, facts } = aswritten;
  const { ABSENT, UNKNOWN } = facts;
  const MOST_SEGMENTS = 7;
  const MOST_LISTED = 7;
  const madeRadios = new Map();

  /** Returns the shape's choices as [text, label], or null if it has too many to tap on. */
  function choicesOf(shape) {
    if (shape.kind === "bool") return [["no", say("no")], ["yes", say("yes")]];
    if (shape.kind === "enum") return shape.members;
    if (shape.kind === "optional") {
      const inner = choicesOf(shape.inner);
      return inner && [[ABSENT, facts.words(shape, null)], ...inner];
    }
    const step = BigInt(shape.step ?? 1);
    const count = shape.kind === "int" && shape.low && shape.high && Number((BigInt(shape.high) - BigInt(shape.low)) / step) + 1;
    if (!count || count > MOST_SEGMENTS || shape.unit.length > 1) return null;
    const numbers = Array.from({ length: count }, (_, at) => `${BigInt(shape.low) + BigInt(at) * step}`);
    return numbers.map((number) => [number, number + shape.unit]);
  }

  /** Returns a style that needs only one tap if there is room for it, or null for a drop-down list. */
  function styleOf(choices, inList) {
    const lengths = choices.map(([, words = UNKNOWN]) => words.length);
    const letters = lengths.reduce((sum, length) => sum + length + 3, 0);
    if (letters <= (inList ? 30 : 34)) return "segments";
    if (inList || choices.length > MOST_LISTED) return null;
    return Math.max(...lengths) <= 18 ? "pills" : "options";
  }

  /** A choice is [text, label, note]. One without a label is "I don't know". */
  function radios(style, choices, current, attributes, change) {
    const option = ([value, words]) => {
      const isSign = !words && style !== "options";
      const label = isSign ? UNKNOWN : sentence(words ?? say("I don’t know"));
      const input = el("input", { type: "radio", value, "aria-label": isSign && say("I don’t know") });
      return el(words ? "label.option" : "label.option.unknown", {}, input, el("span", {}, label));
    };
    // Copying a row is far quicker than making it, and a pool of dice has many alike.
    const key = `${style} ${JSON.stringify(choices)}`;
    if (!madeRadios.has(key)) madeRadios.set(key, el(`div.${style}`, {}, choices.map(option)));
    const row = madeRadios.get(key).cloneNode(true);
    for (let label = row.firstChild, at = 0; label; label = label.nextSibling, at++) {
      for (const name in attributes) label.firstChild.setAttribute(name, attributes[name]);
      if (choices[at][0] === current) label.firstChild.defaultChecked = true;
      if (choices[at][2]) label.lastChild.append(...choices[at][2]);
    }
    // A click on the checked one also counts: it turns an assumed fact into a given one.
    row.addEventListener("click", ({ target }) => target.type === "radio" && change(target.value));
    return row;
  }

  function list(choices, current, attributes, change) {
    const known = choices.some(([value]) => value === current);
    const options = [...(known ? [] : [["", say("Choose…")]]), ...choices].map(([value, words = say("I don’t know")]) =>
      el("option", { value, selected: value === current }, sentence(words)),
    );
    return el("select", { ...attributes, change: (event) => change(event.target.value) }, options);
  }

  function members(shape, current, attributes, change) {
    const chosen = (current ?? "").split(",");
    const changed = () => change(boxes.filter((box) => box.checked).map((box) => box.value).join(","));
    const boxes = shape.members.map(([value]) => el("input", { ...attributes, type: "checkbox", value, checked: chosen.includes(value), change: changed }));
    return el("div.options", {}, boxes.map((box, at) => el("label.option", {}, box, el("span", {}, sentence(shape.members[at][1])))));
  }

  /** An empty field is unknown. For text that is no number, `change` gets an empty entry and the fault. */
  function stepper(shape, current, label, attributes, change) {
    const shown = (number) => fractions.show(number, say(".", { context: "decimal point" }));
    const written = facts.parseNumber(current);
    const input = () => {
      if (["", UNKNOWN].includes(field.value.trim())) return change(UNKNOWN);
      const { number, fault } = aswritten.typed(field.value, shape);
      change(number ? fractions.show(number) : "", fault);
    };
    const field = el("input", {
      ...attributes,
      type: "text",
      // A phone's number pad has no minus sign.
      inputmode: !shape.low || shape.low.startsWith("-") ? null : shape.kind === "int" ? "numeric" : "decimal",
      autocomplete: "off",
      placeholder: UNKNOWN,
      value: current === UNKNOWN ? "" : written && shape.kind === "fraction" ? shown(written) : current,
      input,
      focus: () => field.select(),
    });
    const button = (sign, name, by) => {
      const click = () => {
        const now = aswritten.typed(field.value, shape).number;
        const next = ranges.nearest(facts.rangeOf(shape), now ? fractions.fraction(now.n + by * BigInt(shape.step ?? 1) * now.d, now.d) : 0n);
        field.value = shown(ranges.end(next));
        input();
      };
      return el("button", { type: "button", "aria-label": name + say(": ") + label, click }, sign);
    };
    return el("div.stepper", {}, button("−", say("Less"), -1n), field, button("+", say("More"), 1n));
  }

  function text(current, attributes, change) {
    const value = [UNKNOWN, ABSENT].includes(current) ? "" : current;
    const input = (event) => change(event.target.value || UNKNOWN);
    return el("div.stepper", {}, el("input", { ...attributes, type: "text", maxlength: 200, autocomplete: "off", placeholder: UNKNOWN, value, input }));
  }

  return { text, choicesOf, styleOf, radios, list, members, stepper };
})();
