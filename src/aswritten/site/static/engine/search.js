// Ranks paragraphs for a query: aswrittenSearch(index, query) gives their ids, best first.
// This is search/rank.py and query_words.py, function for function; a test holds the two together.
"use strict";

globalThis.aswrittenSearch = (() => {
  const RARITY = 0.1;
  const LIKENESS = 0.75;
  const SYNONYM_DOUBT = 0.35;
  const SYNONYM_IN_NAME = 0.5;
  const IN_SECTION = 0.45;
  const IN_HEADING = 1.05;
  const NAMED_HEADING = 0.8;
  const NAMED_LABEL = 1.9;
  const LABEL_REFUND = 10;
  const SECTION_SIZE = -0.08;
  const WEAKEST_SHARE = 0.25;

  const SURE = 0.7;
  const PART_OF_KNOWN_WORD = 0.27;
  const MOST_WORDS = 40;
  const LONGEST_WORD = 48;
  const SYNONYM = 0.85;
  const INFLECTED = 0.9;
  const MERELY_ALIKE = 0.55;
  const WEAK_WORD = 0.35;
  const PART_OF_UNKNOWN_WORD = 0.85;
  const PART_OF_ABBREVIATION = 0.68;
  const NUMBER = 0.85;
  const FIRST_WORD = 1.1;
  const PARTED_PHRASE = 0.5;
  const WIDEST_PHRASE = 4;

  const WORD = /[0-9]+(?:\.[0-9]+)+[a-z]?|[0-9]*[wd][0-9]+|[0-9]+|[\p{L}\p{Nl}\p{No}]+/gu;
  const UNSPACED = /([々\u3041-\u3096\u30a1-\u30fa\u30fc\u3400-\u9fff]+)/;
  const DICE = /^([0-9]*)[wd]([0-9]+)$/;
  const PARTICIPLE = /^(ab|an|auf|aus|durch|ein|mit|nach|um|vor|weg|zu|zuruck|)ge(?=.{5})/;
  const LIGATURES = { ß: "ss", œ: "o", æ: "a" };

  // A plain look-up would find "constructor" in every object.
  const own = (table, key) => (Object.hasOwn(table, key) ? table[key] : undefined);
  const raise = (map, key, value) => map.set(key, Math.max(map.get(key) ?? 0, value));
  const exactly = (terms, like = 1) => (terms ?? []).map((term) => [term, like]);
  const termsOf = (likeness, test) => [...likeness.keys()].filter((term) => test(likeness.get(term)));

  function splitWords(text) {
    const parts = text.normalize("NFKC").toLowerCase().replaceAll("\u00ad", "").split(UNSPACED);
    return parts.flatMap((part, at) => (at % 2 ? pieces(part) : (part.match(WORD) ?? [])));
  }

  function pieces(run) {
    const at = (character, start) => [character >= "\u3400" && character, start + 1 < run.length && run.slice(start, start + 2)];
    return [...run].flatMap(at).filter(Boolean);
  }

  function fold(word) {
    const dice = DICE.exec(word);
    if (dice) return `${dice[1] === "1" ? "" : dice[1]}d${dice[2]}`;
    const letters = word.replace(/[ßœæ]/g, (letter) => LIGATURES[letter]).normalize("NFD");
    return letters.replace(/[\u0300-\u036f]/g, "").replace(/([aou])e+/g, "$1");
  }

  const tables = new WeakMap();

  // The ids and the words are each one text, a line each, since its own search is far quicker than a loop over them.
  function tablesOf(index) {
    if (!tables.has(index)) {
      const { starts, ids, words } = index;
      const lines = (texts) => `\n${texts.join("\n")}\n`;
      const sections = new Int32Array(ids.length);
      for (let at = 0; at < starts.length; at += 1) sections.fill(at, starts[at], starts[at + 1]);
      tables.set(index, { sections, ids: lines(ids), words: lines(Object.keys(words)) });
    }
    return tables.get(index);
  }

  function rank(index, query) {
    const { scores, matched, best } = scoresFor(index, askedIn(index, query));
    const typed = query.trim().toLowerCase();
    const isTyped = (id) => id === typed || id.slice(id.indexOf(":") + 1) === typed;
    const mayBeAnId = ["\n", ":"].some((before) => tablesOf(index).ids.includes(`${before}${typed}\n`));
    const identified = mayBeAnId ? [...index.ids.keys()].filter((number) => isTyped(index.ids[number])) : [];
    const byScore = matched.filter((number) => scores[number] >= WEAKEST_SHARE * best);
    for (const number of byScore) scores[number] = Math.floor(scores[number] * 1e6 + 0.5);
    byScore.sort((a, b) => scores[b] - scores[a] || a - b);
    const named = own(index.names, splitWords(query).map(fold).join(" ")) ?? [];
    return [...new Set([...named, ...identified, ...byScore])].map((number) => index.ids[number]);
  }

  // Scores are arrays here, where Python has dicts.
  function scoresFor(index, asked) {
    const { starts, costs } = index;
    const blank = () => [new Float64Array(starts.length), new Float64Array(costs.length)];
    const { sections } = tablesOf(index);
    const [titles, labels] = coverageOf(index, asked);
    const [ofSection, beyondSection] = blank();
    const [[context, owned], [around, within]] = [blank(), blank()];
    const found = new Uint8Array(costs.length);
    for (const word of asked) {
      const [touched, touchedSections] = [[], []];
      for (const [term, worth] of worths(index, word, asked.length)) {
        const [inSections, inParagraphs] = strengths(index, term, sections, titles, labels, context, owned);
        for (const at of inParagraphs) {
          const strength = owned[at] + context[sections[at]];
          if (!within[at]) touched.push(at);
          within[at] = Math.max(within[at], (worth * strength) / (1 + strength));
          found[at] = 1;
          owned[at] = 0;
        }
        for (const at of inSections) {
          if (!around[at]) touchedSections.push(at);
          around[at] = Math.max(around[at], (worth * context[at]) / (1 + context[at]));
          context[at] = 0;
        }
      }
      for (const at of touched) {
        beyondSection[at] += Math.max(0, within[at] - around[sections[at]]);
        within[at] = 0;
      }
      for (const at of touchedSections) {
        ofSection[at] += around[at];
        around[at] = 0;
      }
    }
    // These hold zeros again, and new ones would take a while to make.
    const [forTitle, forLabel, scores] = [context, owned, within];
    for (const [title, covered] of titles) {
      const [start, stop, refund] = index.titles[title];
      const refunded = refund * covered * Math.sqrt(covered);
      for (let at = start; at < stop; at += 1) forTitle[at] = Math.max(forTitle[at], refunded);
      found.fill(1, starts[start], starts[stop]);
    }
    for (const [label, covered] of labels) {
      for (const at of index.bearers[label]) forLabel[at] = Math.max(forLabel[at], LABEL_REFUND * covered * covered);
    }
    const matched = [];
    let best = 0;
    for (let at = found.indexOf(1); at >= 0; at = found.indexOf(1, at + 1)) {
      const refund = forTitle[sections[at]] + forLabel[at];
      scores[at] = (ofSection[sections[at]] + beyondSection[at]) * Math.exp((refund - costs[at]) / 100);
      if (scores[at]) matched.push(at);
      if (scores[at] > best) best = scores[at];
    }
    return { scores, matched, best };
  }

  function coverageOf(index, asked) {
    const likes = new Map();
    for (const { share, likeness, synonyms } of asked) {
      for (const term of synonyms) raise(likes, term, SYNONYM_IN_NAME);
      for (const [term, like] of likeness) raise(likes, term, share === PART_OF_KNOWN_WORD ? like / 2 : like);
    }
    function covered(terms) {
      let [found, whole] = [0, 0];
      for (const term of terms) {
        const rarity = Math.sqrt(Math.log(1 + scarcity(index, usesOf(index, term))));
        found += rarity * (likes.get(term) ?? 0);
        whole += rarity;
      }
      return found / whole;
    }
    const isSure = (at, term) => asked[at]?.likeness.get(term) > SURE;
    const inARow = (one, two) => asked.some((_, at) => isSure(at, one) && isSure(at + 1, two));
    const having = (places) => [...new Set([...likes.keys()].flatMap((term) => places[term]))];
    const titles = having(index.titled).map((title) => {
      const terms = index.titles[title].slice(3);
      const part = covered(terms);
      return [title, terms.some((term, at) => inARow(term, terms[at + 1])) ? (1 + part) / 2 : part];
    });
    const labels = having(index.labelled).map((label) => [label, covered(index.labels[label].slice(1))]);
    return [new Map(titles), new Map(labels)];
  }

  function* worths(index, { share, likeness, synonyms }, words) {
    let [uses, asTyped] = [0, 0];
    for (const level of [...new Set(likeness.values())].sort((a, b) => b - a)) {
      const terms = termsOf(likeness, (like) => like === level);
      for (const term of terms) uses += usesOf(index, term);
      asTyped ||= level >= SURE ? uses : 0;
      yield* exactly(terms, share * level ** LIKENESS * scarcity(index, uses) ** RARITY);
    }
    const lesser = share * Math.exp(-SYNONYM_DOUBT / words);
    for (const term of synonyms) yield [term, lesser * scarcity(index, asTyped + usesOf(index, term)) ** RARITY];
  }

  // Fills `context` and `owned`, which must hold zeros, and returns the places that it filled in each.
  function strengths(index, term, sections, titles, labels, context, owned) {
    const [flat, inSections, inParagraphs, inLabel] = [index.terms[term], [], [], new Map()];
    for (const title of index.titled[term]) {
      const [start, stop] = index.titles[title];
      const size = (index.starts[stop] - index.starts[start]) ** SECTION_SIZE;
      const strength = IN_HEADING * Math.exp(NAMED_HEADING * titles.get(title)) * size;
      for (let at = start; at < stop; at += 1) {
        if (!context[at]) inSections.push(at);
        context[at] = Math.max(context[at], strength);
      }
    }
    for (let at = 0, number = 0, best = 0; at < flat.length; at += 2) {
      number += flat[at];
      owned[number] = flat[at + 1] / 100;
      inParagraphs.push(number);
      best = Math.max(best, owned[number]);
      const section = sections[number];
      if (at + 2 < flat.length && sections[number + flat[at + 2]] === section) continue;
      if (!context[section]) inSections.push(section);
      context[section] += (IN_SECTION * best) / (1 + best);
      best = 0;
    }
    for (const label of index.labelled[term]) {
      const strength = (index.labels[label][0] / 100) * Math.exp(NAMED_LABEL * labels.get(label));
      for (const number of index.bearers[label]) raise(inLabel, number, strength);
    }
    inLabel.forEach((strength, number) => {
      if (!owned[number]) inParagraphs.push(number);
      owned[number] += strength;
    });
    return [inSections, inParagraphs];
  }

  const usesOf = (index, term) => index.terms[term].length / 2 + index.titled[term].length;
  const scarcity = (index, uses) => (index.ids.length + 1) / (uses + 0.5);

  function askedIn(index, query) {
    const fillers = new Set(index.fillers);
    const typed = splitWords(query).map((word) => word.slice(0, LONGEST_WORD));
    const words = typed
      .filter((word) => !fillers.has(word))
      .slice(0, MOST_WORDS)
      .map(fold)
      .map((word) => own(index.spellings, word) ?? word);
    const wholes = words.map((word) => {
      const likeness = likenessOf(index, word);
      return likeness.size ? likeness : likenessOf(index, word.replace(PARTICIPLE, "$1"));
    });
    addMeanings(index, wholes);
    const asked = new Map();
    const ask = (word, share, likeness, synonyms = []) => asked.has(word) || asked.set(word, { share, likeness, synonyms });
    const shareOf = (word) => (/^[0-9]+$/.test(word) ? NUMBER : index.weak.includes(word) ? WEAK_WORD : 1);
    words.forEach((word, at) => {
      const meant = own(index.short, word) ?? [];
      for (const part of meant) {
        ask(part, meant.length > 1 ? PART_OF_ABBREVIATION : 1, new Map([...wholes[at], ...exactly(own(index.words, part))]));
      }
      if (!meant.length) ask(word, shareOf(word) * (asked.size ? 1 : FIRST_WORD), wholes[at], synonymsOf(index, word));
    });
    for (const word of words) {
      const known = own(index.words, word);
      const parts = known || !isWord(index, word) ? compoundParts(index, word) : [];
      const likenesses = parts.map((part) => likenessOf(index, part));
      addMeanings(index, likenesses);
      parts.forEach((part, at) => ask(part, known ? PART_OF_KNOWN_WORD : PART_OF_UNKNOWN_WORD, likenesses[at]));
    }
    for (const phrase of phrases(index, typed.slice(0, MOST_WORDS).map(fold))) ask(...phrase);

    const all = [...asked.values()];
    const sure = new Set(all.flatMap(({ likeness }) => termsOf(likeness, (like) => like > SURE)));
    for (const each of all) {
      each.synonyms = [...new Set(each.synonyms)].filter((term) => !sure.has(term) && !(each.likeness.get(term) >= SURE));
    }
    return all.some((each) => each.synonyms.length || termsOf(each.likeness, (like) => like >= SURE).length) ? all : [];
  }

  function* phrases(index, words) {
    for (const [at, word] of words.entries()) {
      for (const [gap, second] of words.slice(at + 1, at + WIDEST_PHRASE).entries()) {
        const joined = !gap && Math.min(word.length, second.length) > 2 && own(index.words, word + second);
        if (joined) yield [word + second, 1, new Map(exactly(joined))];
        for (const phrase of basesOf(index, word).map((base) => `${base}_${second}`)) {
          if (own(index.synonyms, phrase)) yield [phrase, gap ? PARTED_PHRASE : 1, new Map(), index.synonyms[phrase]];
        }
      }
    }
  }

  function basesOf(index, word) {
    const bases = [word, own(index.irregular, word) ?? word];
    for (const [ending, replaced] of index.endings) {
      const base = word.slice(0, -ending.length) + replaced;
      if (!word.endsWith(ending) || base.length <= 2) continue;
      bases.push(base);
      if (base.at(-1) === base.at(-2) && "ei".includes(ending[0])) bases.push(base.slice(0, -1));
    }
    return bases.map(fold);
  }

  const synonymsOf = (index, word) => basesOf(index, word).flatMap((base) => own(index.synonyms, base) ?? []);
  const isWord = (index, word) => basesOf(index, word).some((base) => own(index.words, base) || own(index.synonyms, base));

  function likenessOf(index, word) {
    const likeness = bySpelling(index, word);
    if (own(index.words, word) || !isWord(index, word)) return likeness;
    const inflected = basesOf(index, word).flatMap((base) => exactly(own(index.words, base), INFLECTED));
    return new Map([...[...likeness].map(([term, like]) => [term, Math.min(like, MERELY_ALIKE)]), ...inflected]);
  }

  function wordsHaving(index, ...pieces) {
    const [listing, found] = [tablesOf(index).words, new Set()];
    for (const piece of pieces) {
      for (let at = listing.indexOf(piece); at >= 0; at = listing.indexOf(piece, at + 1)) {
        found.add(listing.slice(listing.lastIndexOf("\n", at) + 1, listing.indexOf("\n", at + 1)));
      }
    }
    return [...found];
  }

  function bySpelling(index, word) {
    const exact = own(index.words, word);
    const likeness = new Map(exactly(exact));
    if (word.length < 3 || /[0-9]/.test(word)) return likeness;
    const known = exact !== undefined;
    const likes = wordsHaving(index, `\n${word.slice(0, 3)}`, word.slice(0, -1)).map((other) => [other, alike(word, other, known)]);
    if (!known && likes.every(([, like]) => like < INFLECTED)) {
      for (const other of wordsHaving(index, `\n${word[0]}`, `${word.slice(-2)}\n`)) {
        likes.push([other, Math.max(mistyped(word, other), contracted(word, other))]);
      }
    }
    for (const [other, like] of likes) if (like) for (const term of index.words[other]) raise(likeness, term, like);
    return likeness;
  }

  function alike(word, other, known) {
    const size = word.length;
    const otherSize = other.length;
    let shared = 0;
    while (shared < size && shared < otherSize && word[shared] === other[shared]) shared += 1;
    if (shared >= 4 && size - shared <= 2 && otherSize - shared <= 2) {
      return !known && shared >= Math.min(size, otherSize, 6) ? INFLECTED : 0.7;
    }
    if (shared === size) return !known ? 0.8 : size >= 4 ? 0.55 : 0;
    if (size >= 4 && other.indexOf(word) >= 3) return known ? 0.55 : 0.75;
    if (size >= 6 && otherSize >= size + 2 && ![-1, 1, 2].includes(other.indexOf(word.slice(0, -1)))) {
      return known ? 0.45 : 0.7;
    }
    if (shared >= 5 && 3 * shared >= 2 * Math.min(size, otherSize) && size - shared <= 4) {
      return known ? 0.4 : 0.7;
    }
    return shared >= 8 && !known ? 0.7 : 0;
  }

  function mistyped(word, other) {
    const allowed = word.length >= 8 ? 2 : 1;
    if (word.length < 4 || Math.abs(word.length - other.length) > allowed) return 0;
    if (word[0] !== other[0] && word.slice(-2) !== other.slice(-2)) return 0;
    const count = slips(word, other, allowed);
    return count > allowed ? 0 : count === 1 && word[0] === other[0] ? 0.85 : 0.7;
  }

  function contracted(word, other) {
    if (word[0] !== other[0] || /[aeiou]/.test(word.slice(1))) return 0;
    const consonants = other.slice(1).replace(/[aeiou]/g, "").replace(/(.)\1|ck/g, (double) => double[1]);
    return word.slice(1) === consonants ? SYNONYM : 0;
  }

  function slips(word, other, allowed) {
    let start = 0;
    while (start < word.length && start < other.length && word[start] === other[start]) start += 1;
    const [left, right] = [word.slice(start), other.slice(start)];
    if (!left || !right) return left.length + right.length;
    if (allowed === 0 || Math.abs(left.length - right.length) > allowed) return allowed + 1;
    const cuts = [[1, 1], [1, 0], [0, 1]];
    if (left[1] === right[0] && right[1] === left[0]) cuts.push([2, 2]);
    return 1 + Math.min(...cuts.map(([a, b]) => slips(left.slice(a), right.slice(b), allowed - 1)));
  }

  function compoundParts(index, word) {
    const cuts = Array.from({ length: Math.max(0, word.length - 6) }, (_, at) => at + 3);
    const isKnown = (part) => own(index.words, part);
    const head = cuts.map((cut) => word.slice(0, -cut)).find(isKnown) ?? "";
    let tail = cuts.filter((cut) => cut >= head.length).map((cut) => word.slice(cut)).find(isKnown) ?? "";
    if (head && !tail && word.length - head.length >= 4) tail = word.slice(head.length);
    return [head, tail].filter(Boolean);
  }

  function addMeanings(index, likenesses) {
    for (const [meaning, ...terms] of index.phrases) {
      for (let start = 0; start + terms.length <= likenesses.length; start += 1) {
        const row = likenesses.slice(start, start + terms.length);
        const like = Math.min(...row.map((likeness, at) => likeness.get(terms[at]) ?? 0));
        if (like >= SURE) for (const likeness of row) raise(likeness, meaning, like * SYNONYM);
      }
    }
  }

  return rank;
})();
