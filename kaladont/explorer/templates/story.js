// All that is text: a key's story, the answer to a search, and the joint table.

const MATCHES = 12;

const isolated = (words) => element("bdi", {}, words); // right-to-left text must not reorder ours
const quoted = (words) => ["“", isolated(shown(words, 200)), "”"];
const paragraph = (...children) => element("p", {}, children);
const note = (...children) => element("span", { class: "note" }, children);
const joined = (items, joint) => items.flatMap((item) => [joint, item]).slice(1);
const andMore = (count) => count > 0 && note(` and ${number(count)} more`);

const keyButton = (key, after) =>
  element("button", { type: "button", "data-key": key }, isolated(shown(keys[key], 20)), after);

function tableRow(heading, cells) {
  const data = cells.map((cell) => (cell instanceof Node ? cell : element("td", {}, cell)));
  return element("tr", {}, element("th", { scope: "row" }, heading), data);
}

function verdict(side, key) {
  const surplus = imbalance(side, key);
  const [begins, ends] = [side.out_degree[key], side.in_degree[key]];
  const [many, playable] =
    surplus > 0 ? [begins, side.playable_out[key]] : [ends, side.playable_in[key]];
  const dead =
    terms.edge === "word"
      ? [
          element("b", {}, "dead ending"),
          ": no word can follow it, so a word into it ends the game.",
        ]
      : [element("b", {}, "dead end"), ": no edge leaves it, so an edge into it ends the chain."];
  return paragraph(
    surplus === 0 ? "It is " : "It is a ",
    element("b", { class: kindOf(surplus) }, kindOf(surplus)),
    `: it begins ${counted(begins, terms.edge)} and ends ${number(ends)}.`,
    side.dead.includes(key) && [" It is a ", dead],
    playable < many &&
      ` At most ${number(playable)} of the ${number(many)} can be ${terms.played}.`,
  );
}

function counts(side, key) {
  const row = (heading, out, into) => tableRow(heading, [number(out[key]), number(into[key])]);
  const headings = ["begins", "ends"].map((heading) => element("th", { scope: "col" }, heading));
  const body = [
    row(`all ${terms.edge}s`, side.out_degree, side.in_degree),
    row(`can be ${terms.played}, at most`, side.playable_out, side.playable_in),
    row(`are ${terms.played}`, side.used_out, side.used_in),
  ];
  const head = element("thead", {}, element("tr", {}, element("td", {}), headings));
  return element("table", {}, head, element("tbody", {}, body));
}

function examples(title, list) {
  if (!list) return null;
  const words = joined(list.some.map(isolated), " · ");
  return paragraph(note(`${title}: `), words, andMore(list.all - list.some.length));
}

/** One direction of a story: the main neighbours, and some edges of each fate. */
function direction(verb, lead, neighbours, played, unplayed) {
  if (!neighbours) return null;
  const onPage = neighbours.some.filter(([key]) => key >= 0);
  const buttons = onPage.map(([key, count]) => keyButton(key, ` ${number(count)}`));
  return [
    element("h4", {}, `${terms.edge === "word" ? "Words" : "Edges"} that it ${verb}`),
    paragraph(note(`${lead}: `), buttons, andMore(neighbours.all - onPage.length)),
    examples(terms.played, played),
    examples("left out", unplayed),
  ];
}

function stretch(side, { after, words }) {
  const steps = `${number(after + 1)} to ${number(after + words.length)} of ${number(side.length)}`;
  const chain = joined(words.map(isolated), " → ");
  return [element("h4", {}, "In the chain"), paragraph(note(`steps ${steps}: `), chain)];
}

function details(side, key) {
  const story = side.stories[key];
  if (!story)
    return paragraph(note(`This page had no room for its neighbours and ${terms.edge}s.`));
  return [
    direction("begins", "lead to", story.next, story.played_out, story.unplayed_out),
    direction("ends", "come from", story.previous, story.played_in, story.unplayed_in),
    story.stretch && stretch(side, story.stretch),
  ];
}

/** The story of a key, or of text that is none. */
function story(selected) {
  if (!isKey(selected)) return [element("h2", {}, quoted(selected)), paragraph(absence(selected))];
  const parts = sides.map((side) => [
    compared && element("h3", {}, isolated(side.name)),
    degree(side, selected)
      ? [verdict(side, selected), counts(side, selected), details(side, selected)]
      : paragraph(`It begins and ends no ${terms.edge}.`),
  ]);
  return [element("h2", {}, quoted(keys[selected])), parts];
}

function absence(typed) {
  if (keys.length < key_count)
    return `It is not among the ${number(keys.length)} ${terms.node}s of this page.`;
  if (terms.edge !== "word") return "No node has this name.";
  const lengths = sides.map((side) => side.key_length);
  if ([...typed].length >= Math.min(...lengths)) return "No word begins or ends so.";
  return `It is no key: those have ${Math.min(...lengths)} letters.`;
}

const keyNamed = new Map(keys.map((name, key) => [name, key]));
const irregular = sides.map(
  (side) => new Map(side.irregular.map(([word, ...ends]) => [word, ends])),
);
const spellings = (typed) => [typed, typed.trim(), typed.trim().toLowerCase()];
const findKey = (typed) =>
  spellings(typed)
    .map((name) => keyNamed.get(name))
    .find(isKey);

/** A whole word's prefix and suffix, each a key or text that is none; or null if it is no word. */
function endsOf(typed) {
  if (terms.edge !== "word") return null;
  const known = irregular
    .flatMap((words) => spellings(typed).map((word) => words.get(word)))
    .find(Boolean);
  const [word, length] = [[...typed.trim()], sides[0].key_length];
  if (!known && word.length <= length) return null;
  const ends = known ?? [word.slice(0, length).join(""), word.slice(-length).join("")];
  return ends.map((end) => findKey(end) ?? end);
}

/** Text without case or accents. Hangul is put together again, or 하 would match 학. */
const folded = (name) =>
  name.normalize("NFD").replace(/\p{M}/gu, "").normalize("NFC").toLowerCase();
let foldedKeys;

function keysLike(typed) {
  foldedKeys ??= keys.map(folded);
  const loose = folded(typed.trim());
  const tests = [
    (name) => name === loose,
    (name) => name.startsWith(loose),
    (name) => name.includes(loose),
  ];
  return [...new Set(tests.flatMap((test) => allKeys.filter((key) => test(foldedKeys[key]))))];
}

/** What a search selects, and what it shows under the box. */
function search(typed) {
  const key = findKey(typed);
  const like = keysLike(typed).filter((other) => other !== key);
  const others = [
    like.slice(0, MATCHES).map((other) => keyButton(other)),
    andMore(like.length - MATCHES),
  ];
  const ends = isKey(key) ? null : endsOf(typed);
  if (!ends)
    return { found: key ?? typed.trim(), shows: like.length > 0 && [note("similar: "), others] };
  const [prefix, suffix] = ends.map((end) =>
    isKey(end) ? keyButton(end) : note(quoted(end), " (no such key)"),
  );
  const shows = [note("begins with "), prefix, note(" and ends with "), suffix];
  return { found: ends.find(isKey) ?? ends[0], shows };
}

function jointRow(key) {
  const count = (edges) => element("td", { class: "degree" }, number(edges));
  const cells = sides.flatMap((side) => [
    count(side.out_degree[key]),
    count(side.in_degree[key]),
    signedShare(share(side, key)),
  ]);
  return tableRow(keyButton(key), [...cells, signedShare(difference(key))]);
}
