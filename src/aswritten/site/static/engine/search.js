// Ranks paragraphs for a query: aswrittenSearch(index, query) gives their ids, best first.
// This is search/rank.py, function for function; a test holds the two together.
"use strict";

globalThis.aswrittenSearch = (() => {
  const MOST_WORDS = 40;
  const LONGEST_WORD = 48;
  const SURE = 0.7;
  const SYNONYM = 0.85;
  const INFLECTED = 0.9;
  const WEAK_WORD = 0.5;
  const PART_OF_KNOWN_WORD = 0.3;
  const PART_OF_UNKNOWN_WORD = 0.8;
  const PART_OF_ABBREVIATION = 0.6;
  const NUMBER = 0.8;
  const EVERYDAY_SYNONYM = 0.5;
  const IN_HEADING = 32;
  const IN_NAMED_HEADING = 54;
  const SECTION_SIZE = -0.09;
  const REPEATED = 0.25;
  const WEAKEST_SHARE = 0.15;

  const WORD = /[0-9]+(?:\.[0-9]+)+[a-z]?|[0-9]*[wd][0-9]+|[0-9]+|[\p{L}\p{Nl}\p{No}]+/gu;
  const UNSPACED = /([々\u3041-\u3096\u30a1-\u30fa\u30fc\u3400-\u9fff]+)/;
  const DICE = /^([0-9]*)[wd]([0-9]+)$/;
  const PARTICIPLE = /^(ab|an|auf|aus|durch|ein|mit|nach|um|vor|weg|zu|zuruck|)ge(?=.{5})/;
  const LIGATURES = { ß: "ss", œ: "o", æ: "a" };

  // A plain look-up would find "constructor" in every object.
  const own = (table, key) => (Object.hasOwn(table, key) ? table[key] : undefined);
  const raise = (map, key, value) => map.set(key, Math.max(map.get(key) ?? 0, value));
  const blank = (index) => new Float64Array(index.ids.length);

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

  function rank(index, query) {
    const scores = scoresFor(index, askedIn(index, query));
    const weakest = WEAKEST_SHARE * scores.reduce((a, b) => Math.max(a, b), 0);
    const rounded = scores.map((score) => Math.floor(score * 1e6 + 0.5));
    const typed = query.trim().toLowerCase();
    const [byScore, identified] = [[], []];
    index.ids.forEach((id, number) => {
      if (scores[number] && scores[number] >= weakest) byScore.push(number);
      if (id.endsWith(typed) && [id, id.slice(id.indexOf(":") + 1)].includes(typed)) identified.push(number);
    });
    byScore.sort((a, b) => rounded[b] - rounded[a] || a - b);
    const named = own(index.names, splitWords(query).map(fold).join(" ")) ?? [];
    return [...new Set([...named, ...identified, ...byScore])].map((number) => index.ids[number]);
  }

  function askedIn(index, query) {
    const fillers = new Set(index.fillers);
    const words = splitWords(query)
      .filter((word) => !fillers.has(word))
      .slice(0, MOST_WORDS)
      .map((word) => fold(word.slice(0, LONGEST_WORD)))
      .map((word) => own(index.spellings, word) ?? word);
    const wholes = words.map((word) => {
      const likeness = likenessOf(index, word);
      return likeness.size ? likeness : likenessOf(index, word.replace(PARTICIPLE, "$1"));
    });
    addMeanings(index, wholes);
    addSynonyms(index, wholes);
    const asked = new Map();
    const ask = (word, share, likeness) => asked.has(word) || asked.set(word, [share, likeness]);
    const shareOf = (word) => (/^[0-9]+$/.test(word) ? NUMBER : index.weak.includes(word) ? WEAK_WORD : 1);
    words.forEach((word, at) => {
      const meant = own(index.short, word) ?? [];
      for (const part of meant) {
        const terms = (own(index.words, part) ?? []).map((term) => [term, 1]);
        ask(part, meant.length > 1 ? PART_OF_ABBREVIATION : 1, new Map([...wholes[at], ...terms]));
      }
      if (!meant.length) ask(word, shareOf(word), wholes[at]);
    });
    for (const word of words) {
      const parts = compoundParts(index, word);
      const likenesses = parts.map((part) => likenessOf(index, part));
      addMeanings(index, likenesses);
      const share = own(index.words, word) ? PART_OF_KNOWN_WORD : PART_OF_UNKNOWN_WORD;
      parts.forEach((part, at) => ask(part, share, likenesses[at]));
    }
    const isFound = [...asked.values()].some(([, likeness]) => [...likeness.values()].some((like) => like >= SURE));
    return isFound ? [...asked.values()] : [];
  }

  // Scores are arrays by paragraph here, where Python has dicts.
  function scoresFor(index, asked) {
    const coverage = coverageOf(index, asked);
    const [scores, refunds] = [blank(index), blank(index)];
    for (const [share, likeness] of asked) {
      const word = wordScores(index, likeness, coverage);
      for (let number = 0; number < word.length; number += 1) scores[number] += share * word[number];
    }
    for (const [title, covered] of coverage) {
      const [start, stop, refund] = index.titles[title];
      raiseRange(refunds, start, stop, refund * covered * Math.sqrt(covered));
    }
    return scores.map((score, number) => score && score * Math.exp((refunds[number] - index.costs[number]) / 100));
  }

  function coverageOf(index, asked) {
    const likes = new Map();
    for (const [share, likeness] of asked) {
      for (const [term, like] of likeness) raise(likes, term, share === PART_OF_KNOWN_WORD ? like / 2 : like);
    }
    const inARow = (one, two) => asked.some(([, each], at) => each.get(one) > SURE && asked[at + 1]?.[1].get(two) > SURE);
    const coverage = new Map();
    for (const title of new Set([...likes.keys()].flatMap((term) => index.titled[term]))) {
      let [found, whole] = [0, 0];
      const terms = index.titles[title].slice(3);
      for (const term of terms) {
        const rare = rarity(index, index.terms[term].length / 2 + index.titled[term].length);
        found += rare * (likes.get(term) ?? 0);
        whole += rare;
      }
      const isPhrase = terms.some((term, at) => inARow(term, terms[at + 1]));
      coverage.set(title, isPhrase ? (1 + found / whole) / 2 : found / whole);
    }
    return coverage;
  }

  function wordScores(index, likeness, coverage) {
    const [inText, inHeading] = [blank(index), blank(index)];
    const [seen, seenTitles] = [new Set(), new Set()];
    for (const level of [...new Set(likeness.values())].sort((a, b) => b - a)) {
      const terms = [...likeness.keys()].filter((term) => likeness.get(term) === level);
      const titles = new Set(terms.flatMap((term) => index.titled[term]));
      eachPosting(index, terms, (number) => seen.add(number));
      for (const title of titles) seenTitles.add(title);
      const worth = level * rarity(index, seen.size + seenTitles.size);
      eachPosting(index, terms, (number, weight) => raiseRange(inText, number, number + 1, worth * weight));
      for (const title of titles) {
        const [start, stop] = index.titles[title];
        const strength = (IN_HEADING + IN_NAMED_HEADING * coverage.get(title)) * (stop - start) ** SECTION_SIZE;
        raiseRange(inHeading, start, stop, worth * strength);
      }
    }
    for (const number of seen) {
      const [score, other] = [inText[number], inHeading[number]];
      inHeading[number] = Math.max(score, other) + REPEATED * Math.min(score, other);
    }
    return inHeading;
  }

  function rarity(index, uses) {
    return Math.sqrt(Math.log(1 + (Math.max(0, index.ids.length - uses) + 0.5) / (uses + 0.5)));
  }

  function raiseRange(values, start, stop, least) {
    for (let at = start; at < stop; at += 1) if (least > values[at]) values[at] = least;
  }

  function eachPosting(index, terms, visit) {
    for (const term of terms) {
      const flat = index.terms[term];
      for (let at = 0; at < flat.length; at += 2) visit(flat[at], flat[at + 1]);
    }
  }

  function likenessOf(index, word) {
    const exact = own(index.words, word);
    const likeness = new Map((exact ?? []).map((term) => [term, 1]));
    if (word.length < 3 || /[0-9]/.test(word)) return likeness;
    const known = exact !== undefined;
    const [first, last, inside] = [word[0], word.slice(-2), word.slice(0, -1)];
    // The filter is only for speed: no other word can be alike.
    const others = Object.keys(index.words).filter(
      (each) => each[0] === first || each.endsWith(last) || each.includes(inside),
    );
    let likes = others.map((other) => alike(word, other, known));
    if (!known && likes.every((like) => like < INFLECTED)) {
      likes = likes.map((like, at) => Math.max(like, mistyped(word, others[at]), contracted(word, others[at])));
    }
    likes.forEach((like, at) => like && index.words[others[at]].forEach((term) => raise(likeness, term, like)));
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

  function addSynonyms(index, likenesses) {
    const typed = new Set(likenesses.flatMap((likeness) => [...likeness.keys()].filter((term) => likeness.get(term) > SURE)));
    for (const group of index.synonyms) {
      for (const likeness of likenesses.filter((each) => group.some((term) => each.get(term) > SURE))) {
        for (const term of group) if (!typed.has(term)) raise(likeness, term, EVERYDAY_SYNONYM);
      }
    }
  }

  return rank;
})();
