// Builds a form from a rule's shapes. Its whole state is `entries`, the same texts that a link holds.
aswritten.Form = (() => {
  const { el, say, sentence, fractions, facts } = aswritten;
  const { ABSENT } = facts;
  const MOST_SEGMENTS = 7;
  const MOST_LISTED = 6;

  /** Returns the shape's choices as [text, label], or null if it has too many to tap on. */
  function choicesOf(shape) {
    if (shape.kind === "bool") return [["no", say("no")], ["yes", say("yes")]];
    if (shape.kind === "enum") return shape.members;
    if (shape.kind === "optional") {
      const inner = choicesOf(shape.inner);
      return inner && [[ABSENT, say("none")], ...inner];
    }
    const count = shape.kind === "int" && shape.low && shape.high && Number(BigInt(shape.high) - BigInt(shape.low)) + 1;
    if (!count || count > MOST_SEGMENTS || shape.unit.length > 1) return null;
    const numbers = Array.from({ length: count }, (_, at) => `${BigInt(shape.low) + BigInt(at)}`);
    return numbers.map((number) => [number, number + shape.unit]);
  }

  /** Returns a style that needs only one tap if there is room for it, or null for a drop-down list. */
  function styleOf(choices, inList) {
    const lengths = choices.map(([, words]) => words.length);
    const letters = lengths.reduce((sum, length) => sum + length + 3, 0);
    if (choices.length <= MOST_SEGMENTS + 1 && letters <= 35) return "segments";
    if (inList || choices.length > MOST_LISTED) return null;
    return Math.max(...lengths) <= 18 ? "pills" : "options";
  }

  function firstNumber(shape) {
    const [low, high] = [shape.low, shape.high].map((end) => end && fractions.parse(end));
    const moved = (end, by) => end && fractions.fraction(end.n + by * end.d, end.d);
    const middle = low && high && fractions.fraction(low.n * high.d + high.n * low.d, 2n * low.d * high.d);
    const tries = [fractions.fraction(0n), low, high, moved(low, 1n), moved(high, -1n), middle];
    return fractions.show(tries.find((number) => number && facts.within(shape, number)) ?? tries[0]);
  }

  /** Returns the entries for a field's default, or else for the simplest value of its shape. */
  function plain({ shape, preset }, path) {
    if (preset) return preset.map(([rest, text]) => [path + rest, text]);
    const choices = choicesOf(shape);
    if (choices) return [[path, choices[0][0]]];
    if (shape.kind === "optional") return [[path, ABSENT]];
    if (shape.kind === "int" || shape.kind === "fraction") return [[path, firstNumber(shape)]];
    if (shape.kind === "set") return [[path, shape.members.slice(0, shape.shortest).map(([name]) => name).join(",")]];
    const parts = facts.partsOf(shape, shape.shortest).flatMap((part) => plain(part, `${path}.${part.name}`));
    return shape.item ? [[path, `${shape.shortest}`], ...parts] : parts;
  }

  return class {
    constructor(rule, container, onChange) {
      Object.assign(this, { rule, container, onChange });
    }

    /** Returns the entries of the first worked example, under the readings in force. */
    start() {
      const given = new Set(this.rule.start.map(([path]) => path.split(".")[0]));
      const others = this.rule.rules[this.rule.name].facts.filter(({ name }) => !given.has(name));
      const readings = this.rule.questions.map(({ key, inForce }) => [key, inForce]);
      return new Map([...this.rule.start, ...others.flatMap((fact) => plain(fact, fact.name)), ...readings]);
    }

    show(entries) {
      const wasOpen = this.container.querySelector("details")?.open;
      const { questions, rules, name } = this.rule;
      this.entries = entries;
      /** Maps each path to the field's title and to the element for its message. */
      this.fields = new Map();
      const readings = questions.map((question) => this.question(question));
      const unusual = questions.some(({ key, inForce }) => entries.get(key) !== inForce);
      const summary = el("summary", {}, say("Open questions"), " ", el("span.quiet", {}, `${questions.length}`));
      this.container.replaceChildren(
        ...rules[name].facts.map((fact) => this.field(fact.shape, fact.name, fact.label, [])),
        ...(readings.length ? [el("details", { open: Boolean(wasOpen || unusual) }, summary, readings)] : []),
      );
    }

    report(problems) {
      for (const [path, { message }] of this.fields) {
        message.textContent = problems.get(path) ?? "";
        for (const control of message.parentNode.querySelectorAll(`[aria-describedby="${message.id}"]`)) {
          control.setAttribute("aria-invalid", problems.has(path));
        }
      }
    }

    set(path, text) {
      this.entries.set(path, text);
      this.onChange();
    }

    /** Applies a change that adds or removes fields, and restores the focus that redrawing loses. */
    restructure(path, entries) {
      const kept = [...this.entries].filter(([key]) => key !== path && !key.startsWith(`${path}.`));
      this.show(new Map([...kept, ...entries]));
      const own = [...this.container.querySelectorAll("[data-path]")].find((each) => each.dataset.path === path);
      own?.focus();
      this.onChange();
    }

    /** Wraps a field in its label, hints and message. `controls` gets the attributes for its inputs. */
    frame(kind, shape, path, label, above, controls, hint) {
      const id = `ui:${path}`;
      const message = el("p.message", { id: `${id}:message` });
      this.fields.set(path, { title: [...above, label].join(" › "), message });
      const caption = [
        sentence(label),
        hint && [" ", el("span.hint", {}, hint)],
        shape.mark && [" ", el("span.badge.unproved", {}, shape.mark === "judge" ? say("the judge decides") : say("not in the text"))],
      ].filter(Boolean);
      const inputs = controls({ name: path, "aria-describedby": message.id }, id);
      if (kind === "single") return el("div.field", {}, el("label.caption", { for: id }, caption), inputs, message);
      const title = el("span.caption", { id: `${id}:caption` }, caption);
      return el(`div.field.${kind}`, { role: "group", "aria-labelledby": title.id }, title, inputs, message);
    }

    field(shape, path, label, above) {
      const choices = choicesOf(shape);
      if (choices) return this.choice(shape, path, label, above, choices);
      const optional = shape.kind === "optional";
      const inner = optional ? shape.inner : shape;
      const absent = optional && this.entries.get(path) === ABSENT;
      const change = () => this.restructure(path, absent ? plain({ shape: inner }, path) : [[path, ABSENT]]);
      const box = el("input", { type: "checkbox", checked: absent, change, "data-path": path });
      const toggle = optional && el("label.option.absent", {}, box, say("none"));
      if (absent) return this.frame("inline", shape, path, label, above, () => toggle);
      if (inner.kind === "int" || inner.kind === "fraction") {
        const hint = [inner.dice?.name, inner.limits || inner.unit.trim()].filter(Boolean).join(" · ");
        const controls = (attributes, id) => [this.stepper(inner, path, label, { ...attributes, id }), toggle];
        return this.frame("single", shape, path, label, above, controls, hint);
      }
      const inside = [...above, label];
      const part = (each, at) => this.field(each.shape, `${path}.${each.name}`, each.label ?? `${at + 1}.`, inside);
      const controls = (attributes) => {
        if (inner.kind === "set") return [toggle, this.members(inner, path, attributes)];
        return [toggle, inner.kind === "sequence" ? this.items(inner, path, inside) : facts.partsOf(inner).map(part)];
      };
      return this.frame(inner.kind === "set" ? "stacked" : "nested", shape, path, label, above, controls, inner.limits);
    }

    choice(shape, path, label, above, choices) {
      const current = this.entries.get(path);
      const change = (event) => this.set(path, event.target.value);
      const hint = (shape.inner ?? shape).dice?.name;
      const style = shape.kind === "question" ? "options" : styleOf(choices, /\.\d+$/.test(path));
      if (style) {
        const radios = (attributes) =>
          choices.map(([value, words, note]) => {
            const radio = el("input", { ...attributes, type: "radio", value, checked: value === current, change });
            return el("label.option", {}, radio, el("span", {}, sentence(words), note));
          });
        const controls = (attributes) => el(`div.${style}`, {}, radios(attributes));
        return this.frame(style === "segments" ? "inline" : "stacked", shape, path, label, above, controls, hint);
      }
      const known = choices.some(([value]) => value === current);
      const options = [...(known ? [] : [["", say("Choose…")]]), ...choices].map(([value, words]) =>
        el("option", { value, selected: value === current }, sentence(words)),
      );
      const controls = (attributes, id) => el("select", { ...attributes, id, change }, options);
      return this.frame("single", shape, path, label, above, controls, hint);
    }

    question({ key, label, members, inForce, ruling }) {
      const note = () => [" ", el("span.badge", {}, ruling ? say("Ruling by {by}, {date}", ruling) : say("default"))];
      const choices = members.map(([name, words]) => [name, words, name === inForce && note()]);
      return this.choice({ kind: "question" }, key, label, [], choices);
    }

    stepper(shape, path, label, attributes) {
      const signed = !shape.low || shape.low.startsWith("-");
      const shown = (text = "") => {
        const number = shape.kind === "fraction" && facts.parseNumber(text);
        return number ? fractions.show(number, say(".", { context: "decimal point" })) : text;
      };
      const field = el("input", {
        ...attributes,
        type: "text",
        // A phone's number pad has no minus sign.
        inputmode: signed ? null : shape.kind === "int" ? "numeric" : "decimal",
        autocomplete: "off",
        value: shown(this.entries.get(path)),
        // A lone minus is the start of a number, and must not be taken for "none".
        input: () => this.set(path, field.value === ABSENT ? "" : field.value.trim().replace(",", ".")),
        focus: () => field.select(),
      });
      const button = (sign, name, by) => {
        const click = () => {
          const now = facts.parseNumber(field.value);
          const sound = now && facts.within(shape, now) && (shape.kind !== "int" || now.d === 1n);
          const next = sound ? fractions.fraction(now.n + by * now.d, now.d) : fractions.parse(firstNumber(shape));
          if (!facts.within(shape, next)) return;
          field.value = fractions.show(next, say(".", { context: "decimal point" }));
          this.set(path, fractions.show(next));
        };
        return el("button", { type: "button", "aria-label": name + say(": ") + label, click }, sign);
      };
      return el("div.stepper", {}, button("−", say("Less"), -1n), field, button("+", say("More"), 1n));
    }

    members(shape, path, attributes) {
      const chosen = (this.entries.get(path) ?? "").split(",");
      const change = () => this.set(path, boxes.filter((box) => box.checked).map((box) => box.value).join(","));
      const boxes = shape.members.map(([value]) =>
        el("input", { ...attributes, type: "checkbox", value, checked: chosen.includes(value), change }),
      );
      const options = boxes.map((box, at) => el("label.option", {}, box, el("span", {}, sentence(shape.members[at][1]))));
      return el("div.options", {}, options);
    }

    items(shape, path, above) {
      const length = new facts.Reader(this.entries).length(shape, path);
      const positions = [...Array(length).keys()];
      const entriesOf = (at) => {
        const start = `${path}.${at}`;
        const own = [...this.entries].filter(([key]) => key === start || key.startsWith(`${start}.`));
        return own.map(([key, text]) => [key.slice(start.length), text]);
      };
      const become = (items) => {
        while (items.length < shape.shortest) items.push(plain({ shape: shape.item }, ""));
        const entries = items.flatMap((item, at) => item.map(([rest, text]) => [`${path}.${at}${rest}`, text]));
        this.restructure(path, [[path, `${items.length}`], ...entries]);
      };
      const rows = positions.map((at) => {
        const click = () => become(positions.filter((other) => other !== at).map(entriesOf));
        const name = `${say("Remove")}${say(": ")}${above.at(-1)} ${at + 1}`;
        const remove = length > shape.shortest && el("button.remove", { type: "button", "aria-label": name, click }, "×");
        return el("div.item", {}, this.field(shape.item, `${path}.${at}`, `${at + 1}.`, above), remove);
      });
      const full = length >= shape.longest;
      // The next entry is most often like the last.
      const next = () => (length ? entriesOf(length - 1) : plain({ shape: shape.item }, ""));
      const click = () => full || become([...positions.map(entriesOf), next()]);
      const add = el("button.add", { type: "button", click, "data-path": path, "aria-disabled": `${full}` }, `+ ${say("Add one")}`);
      return [rows, shape.shortest < shape.longest || length < shape.shortest ? add : null];
    }
  };
})();
