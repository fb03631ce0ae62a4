// Builds a form from a rule's shapes. Its state is `entries`, the same texts that a link holds.
aswritten.Form = (() => {
  const { el, say, sentence, facts, controls } = aswritten;
  const { ABSENT, UNKNOWN } = facts;
  const isWithin = (key, path) => key.startsWith(path) && (key.length === path.length || key[path.length] === ".");

  /** Returns the entries of a value that is there, with nothing known of its parts. */
  const present = (shape, path) => (shape.item ? listOf(shape, path, []) : facts.untouched({ shape }, path));

  /** Returns the entries of a list of these items, filled up to its shortest length with empty ones. */
  function listOf(shape, path, items) {
    const all = Array.from({ length: Math.max(items.length, shape.shortest) }, (_, at) => items[at] ?? facts.untouched({ shape: shape.item }, ""));
    return [[path, `${all.length}`], ...all.flatMap((item, at) => item.map(([rest, text]) => [`${path}.${at}${rest}`, text]))];
  }

  /** Returns the entries of one item of a list, each with the rest of its path. */
  const itemOf = (entries, path) => [...entries].filter(([key]) => isWithin(key, path)).map(([key, text]) => [key.slice(path.length), text]);

  return class {
    /** Returns these entries with a list cut to its `length`, or filled up with empty items. */
    static resized(entries, { shape, path, length }) {
      const items = Array.from({ length }, (_, at) => itemOf(entries, `${path}.${at}`)).map((item) => (item.length ? item : facts.untouched({ shape: shape.item }, "")));
      return new Map([...[...entries].filter(([key]) => !isWithin(key, path)), ...listOf(shape, path, items)]);
    }

    constructor(rule, container, onChange) {
      Object.assign(this, { rule, container, onChange });
    }

    /** Returns the entries of an empty form, under the readings in force. */
    empty() {
      const { questions, rules, name } = this.rule;
      const unknown = rules[name].facts.flatMap((fact) => facts.untouched(fact, fact.name));
      return new Map([...unknown, ...questions.map(({ key, inForce }) => [key, inForce])]);
    }

    /** Shows another situation, in which the reader has touched nothing yet. */
    open(entries) {
      this.touched = new Set();
      this.show(entries);
    }

    show(entries) {
      const wasOpen = this.container.querySelector("details")?.open;
      const { questions, rules, name } = this.rule;
      this.entries = entries;
      /** Maps each path to the field's title, its elements and its default. */
      this.fields = new Map();
      /** Maps each path to what is wrong with the text that has been typed there. */
      this.typos = new Map();
      this.defaults = new Map();
      const readings = questions.map((question) => this.question(question));
      const unusual = questions.some(({ key, inForce }) => entries.get(key) !== inForce);
      const summary = el("summary", {}, say("Open questions"), " ", el("span.quiet", {}, `${questions.length}`));
      this.container.replaceChildren(
        ...rules[name].facts.map((fact) => this.part(fact, fact.name, [])),
        ...(readings.length ? [el("details", { open: Boolean(wasOpen || unusual) }, summary, readings)] : []),
      );
    }

    /** Tells whether a fact has its default only because nobody has said otherwise. */
    isAssumed(path) {
      return this.defaults.has(path) && this.defaults.get(path) === this.entries.get(path) && !this.touched.has(path);
    }

    /** Shows the `problems`, dims the `idle` paths, and marks the path to fill in `next`. */
    report({ problems, idle = [], next }) {
      // Only what differs is written, since each write makes the browser look at the field again.
      const idlePaths = new Set(idle);
      this.fields.forEach((field, path) => {
        const { element, message, state } = field;
        const fault = this.typos.get(path) ?? problems.get(path) ?? "";
        if (fault !== field.fault) {
          field.fault = message.textContent = fault;
          element.classList.toggle("invalid", Boolean(fault));
          for (const control of element.querySelectorAll(`[aria-describedby~="${message.id}"]`)) control.setAttribute("aria-invalid", Boolean(fault));
        }
        const marks = (idlePaths.has(path) ? "idle " : "") + (path === next ? "next " : "") + (this.isAssumed(path) ? "assumed" : "");
        if (marks === field.marks) return;
        field.marks = marks;
        for (const mark of ["idle", "next", "assumed"]) element.classList.toggle(mark, marks.includes(mark));
        state.textContent = path === next ? say("find out next") : idlePaths.has(path) ? say("does not matter here") : marks && say("assumed");
      });
    }

    focus(path) {
      const { element } = this.fields.get(path);
      const control = element.querySelector("input[type=text], :checked:not(option), select") ?? element.querySelector("input, button");
      (control?.closest(".field") ?? element).scrollIntoView({ block: "center" });
      control?.focus({ preventScroll: true });
    }

    set(path, text) {
      this.entries.set(path, text);
      this.touched.add(path);
      this.onChange();
    }

    /** Applies a change that adds or removes fields below one, and restores the focus that redrawing loses. */
    restructure(path, entries, focused = ":checked") {
      this.touched = new Set([path, ...[...this.touched].filter((key) => !isWithin(key, path))]);
      this.entries = new Map([...[...this.entries].filter(([key]) => !isWithin(key, path)), ...entries]);
      const old = this.fields.get(path);
      for (const each of [this.fields, this.typos]) for (const key of each.keys()) if (isWithin(key, path)) each.delete(key);
      old.element.replaceWith(this.field(old.shape, path, old.titles));
      // The focus comes last, since it makes the browser lay out the page.
      this.onChange();
      const { element } = (focused && this.fields.get(path)) || {};
      [...(element?.querySelectorAll(focused) ?? [])].find((each) => each.closest(".field") === element)?.focus();
    }

    /** Wraps a field in its label, hints and message. `inputs` gets the attributes for its controls. */
    frame(kind, shape, path, titles, inputs, hint) {
      const id = `ui:${path}`;
      const message = el("p.message", { id: `${id}:message` });
      const state = el("span.state", { id: `${id}:state` });
      const mark = shape.mark ?? shape.inner?.mark;
      const caption = [
        sentence(titles.at(-1)),
        mark && [" ", el("span.badge.unproved", {}, mark === "judge" ? say("the judge decides") : say("not in the text"))],
        ...[hint, shape.hint].map((each) => each && [" ", el("span.hint", {}, each)]),
      ].filter(Boolean);
      const title = kind === "single" ? el("label", { for: id }, caption) : el("span", { id: `${id}:caption` }, caption);
      const element = el(`div.field.${kind}`, kind === "single" ? {} : { role: "group", "aria-labelledby": title.id });
      this.fields.set(path, { shape, titles, title: titles.join(" › "), element, message, state, fault: "", marks: "" });
      const attributes = { name: path, "aria-invalid": "false", "aria-describedby": `${state.id} ${message.id}` };
      element.append(...aswritten.present([el("div.caption", {}, title, state), inputs(attributes, id), message]));
      return element;
    }

    /** Returns the field for a fact, a record's field or a tuple's item. */
    part({ shape, label, preset = [] }, path, above) {
      // A whole record's default stands over the defaults of its fields.
      for (const [rest, text] of preset) if (!this.defaults.has(path + rest)) this.defaults.set(path + rest, text);
      return this.field(shape, path, [...above, label]);
    }

    field(shape, path, titles) {
      const choices = controls.choicesOf(shape);
      if (choices) return this.choice(shape, path, titles, [[UNKNOWN], ...choices]);
      const inner = shape.inner ?? shape;
      if (["int", "fraction", "text"].includes(inner.kind)) return this.typed(shape, path, titles);
      if (inner.options) return this.union(shape, path, titles);
      const isThere = ![UNKNOWN, ABSENT].includes(this.entries.get(path));
      const parts = (attributes) => {
        if (inner.kind === "set") return controls.members(inner, this.entries.get(path), attributes, (text) => this.replace(path, text));
        if (inner.item) return this.items(inner, path, titles, isThere);
        const numbered = (each) => ({ label: facts.itemName(inner, each.name), ...each });
        return isThere && facts.partsOf(inner).map((each) => this.part(numbered(each), `${path}.${each.name}`, titles));
      };
      const inputs = (attributes) => [this.presence(shape, path, attributes), parts(attributes)];
      return this.frame(inner.kind === "set" ? "stacked" : "nested", shape, path, titles, inputs, (inner.size ?? inner).limits);
    }

    /** Sets a whole set, whose row of "unknown" and "none" must follow. */
    replace(path, text) {
      const { value } = document.activeElement;
      this.restructure(path, [[path, text]], `input[type=checkbox][value="${CSS.escape(value)}"]`);
    }

    /** Returns the choice between not knowing a value with parts, its being None or empty, and its being there. */
    presence(shape, path, attributes) {
      const inner = shape.inner ?? shape;
      const isCollection = inner.kind === "set" || inner.shortest < inner.longest;
      if (!shape.inner && !isCollection) return null;
      const nothing = inner.kind === "set" ? "" : "0";
      const emptiness = isCollection && !inner.shortest ? [[nothing, shape.inner ? say("empty") : say("none")]] : [];
      const choices = [[UNKNOWN], ...(shape.inner ? [[ABSENT, facts.words(shape, null)]] : []), ...emptiness, ...(isCollection ? [] : [["there", say("yes")]])];
      const isThere = [...this.entries.keys()].some((key) => isWithin(key, path));
      const current = this.entries.get(path) ?? (isThere && "there");
      // A second tap on "yes" must not empty the fields below it.
      const change = (text) => (text === "there" && current === text) || this.restructure(path, text === "there" ? present(inner, path) : [[path, text]]);
      return controls.radios("segments", choices, current, { ...attributes, name: `${path}:presence` }, change);
    }

    choice(shape, path, titles, choices) {
      const [current, change] = [this.entries.get(path), (text) => this.set(path, text)];
      const hint = (shape.inner ?? shape).dice?.name;
      const style = shape.kind === "question" ? "options" : controls.styleOf(choices, /\.\d+$/.test(path));
      const inputs = (attributes, id) => (style ? controls.radios(style, choices, current, attributes, change) : controls.list(choices, current, { ...attributes, id }, change));
      return this.frame(!style ? "single" : style === "segments" ? "inline" : "stacked", shape, path, titles, inputs, hint);
    }

    question({ key, label, members, inForce, ruling }) {
      const note = () => [" ", el("span.badge", {}, ruling ? say("Ruling by {by}, {date}", ruling) : say("default"))];
      const choices = members.map(([name, words]) => [name, words, name === inForce && note()]);
      return this.choice({ kind: "question" }, key, [label], choices);
    }

    /** Returns the choice of an option, and below it the fields of the one that is chosen. */
    union(shape, path, titles) {
      const { members, options } = shape.inner ?? shape;
      const current = this.entries.get(path);
      const optionFor = (name) => options[members.findIndex(([each]) => each === name)];
      const choices = [[UNKNOWN], ...(shape.inner ? [[ABSENT, facts.words(shape, null)]] : []), ...members];
      const change = (name) => this.restructure(path, [[path, name], ...(optionFor(name) ? facts.untouched({ shape: optionFor(name) }, `${path}.${name}`) : [])]);
      const [option, below] = [optionFor(current), `${path}.${current}`];
      const fields = () => (option.fields ? option.fields.map((each) => this.part(each, `${below}.${each.name}`, titles)) : this.field(option, below, titles));
      const inputs = (attributes) => [controls.radios(controls.styleOf(choices) ?? "options", choices, current, attributes, change), option && fields()];
      return this.frame("nested", shape, path, titles, inputs);
    }

    typed(shape, path, titles) {
      const inner = shape.inner ?? shape;
      const absent = Boolean(shape.inner) && this.entries.get(path) === ABSENT;
      const change = () => this.restructure(path, [[path, absent ? UNKNOWN : ABSENT]], "[type=checkbox]");
      const none = shape.inner && el("label.option.absent", {}, el("input", { type: "checkbox", checked: absent, change }), facts.words(shape, null));
      if (absent) return this.frame("inline", shape, path, titles, () => none);
      if (inner.kind === "text") {
        const field = (attributes, id) => [controls.text(this.entries.get(path), { ...attributes, id }, (text) => this.set(path, text)), none];
        return this.frame("single", shape, path, titles, field);
      }
      const typed = (text, fault) => {
        if (fault) this.typos.set(path, fault);
        else this.typos.delete(path);
        this.set(path, text);
      };
      const inputs = (attributes, id) => [controls.stepper(inner, this.entries.get(path), titles.at(-1), { ...attributes, id }, typed), none];
      return this.frame("single", shape, path, titles, inputs, [inner.dice?.name, inner.limits || inner.unit.trim()].filter(Boolean).join(" · "));
    }

    items(shape, path, titles, isThere) {
      const positions = [...Array(isThere ? new facts.Reader(this.entries).length(shape, path) : 0).keys()];
      const entriesOf = (at) => itemOf(this.entries, `${path}.${at}`);
      const become = (items, focused = ".add") => this.restructure(path, listOf(shape, path, items), focused);
      // A named item needs no list's name before it.
      const titlesOf = (at) => [...(shape.itemLabel ? titles.slice(0, -1) : titles), facts.itemName(shape, at)];
      const rows = positions.map((at) => {
        const click = () => become(positions.filter((other) => other !== at).map(entriesOf));
        const name = `${say("Remove")}${say(": ")}${titlesOf(at).join(" › ")}`;
        const remove = positions.length > shape.shortest && el("button.remove", { type: "button", "aria-label": name, click }, "×");
        return el("div.item", {}, this.field(shape.item, `${path}.${at}`, titlesOf(at)), remove);
      });
      const full = positions.length >= shape.longest;
      const click = () => {
        if (full) return;
        // Below an item with fields, the button would be a screen away from the first of them.
        const isLarge = facts.hasParts(shape.item);
        become([...positions.map(entriesOf), facts.untouched({ shape: shape.item }, "")], !isLarge && ".add");
        if (isLarge) this.focus(`${path}.${positions.length}`);
      };
      const add = el("button.add", { type: "button", click, "aria-disabled": `${full}` }, `+ ${say("Add one")}`);
      return [rows, shape.shortest < shape.longest || !full ? add : null];
    }
  };
})();
