// Offers, beside a refusal, the changes that would make it legal. Each takes one tap to apply.
aswritten.remedies = (() => {
  const { el, say, sentence, facts, ways, slices } = aswritten;

  function changeInWords({ node, value, removed }, form) {
    const titleAt = (path) => sentence(form.fields.get(path).title);
    if (removed !== undefined) return el("span", {}, say("Remove"), say(": "), titleAt(`${node.path}.${removed}`), " ", el("b", {}, facts.words(node.shape.item, node.value[removed], true)));
    return el("span", {}, titleAt(node.path), say(": "), `${facts.words(node.shape, node.value, true)} → `, el("b", {}, facts.words(node.shape, value, true)));
  }

  return function remedies(situation, form, apply) {
    const waiting = el("p.quiet", {}, say("Looking for changes…"));
    slices(ways.search(situation), () => waiting.isConnected).then((found) => {
      if (!found) return;
      const button = ({ changes, entries, sure }) =>
        el(
          "button.reading.way",
          { type: "button", click: () => apply(entries, changes.map(({ node }) => node.path)) },
          el("span", {}, changes.map((each) => changeInWords(each, form)), !sure && el("span.quiet", {}, say("Then it depends on the missing facts."))),
        );
      const none = found.hopeless ? say("No change to the facts helps.") : say("No small change was found that helps.");
      waiting.replaceWith(...(found.ways.length ? found.ways.map(button) : [el("p", {}, none)]));
    });
    return el("section.remedies", {}, el("h2", {}, say("What would make this legal?")), waiting);
  };
})();
