// All that is text: a key's story, the matches of a search, and the joint table. Strings go into
// the page only as text nodes.

const MATCHES = 12;

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const isolated = (text) => element("bdi", {}, text); // right-to-left text must not reorder ours
const paragraph = (...children) => element("p", {}, ...children);
const note = (text) => element("p", { className: "note" }, text);

function keyButton(key, after = "") {
  const button = element("button", { type: "button" }, isolated(shown(keys[key], 20)), after);
  button.dataset.key = key;
  return button;
}

function tableRow(heading, cells) {
  const data = cells.map((text) => element("td", {}, text));
  return element("tr", {}, element("th", { scope: "row" }, heading), ...data);
}

function verdict(side, key) {
  const surplus = imbalance(side, key);
  const begins = `begins ${counted(side.out_degree[key], terms.edge)}`;
  const kind = element("b", { className: kindOf(surplus) }, kindOf(surplus));
  const article = surplus === 0 ? "It is " : "It is a ";
  const [many, playable] =
    surplus > 0
      ? [side.out_degree[key], side.playable_out[key]]
      : [side.in_degree[key], side.playable_in[key]];
  const limit =
    playable < many
      ? ` At most ${number(playable)} of the ${number(many)} can be ${terms.played}.`
      : "";
  return paragraph(
    article,
    kind,
    `: it ${begins} and ends ${number(side.in_degree[key])}.${limit}`,
  );
}

function counts(side, key) {
  const row = (heading, out, into) => tableRow(heading, [number(out[key]), number(into[key])]);
  const headings = ["begins", "ends"].map((text) => element("th", { scope: "col" }, text));
  const body = [
    row(`all ${terms.edge}s`, side.out_degree, side.in_degree),
    row(`can be ${terms.played}, at most`, side.playable_out, side.playable_in),
    row(`are ${terms.played}`, side.used_out, side.used_in),
  ];
  const head = element("thead", {}, element("tr", {}, element("td", {}), ...headings));
  return element("table", {}, head, element("tbody", {}, ...body));
}

function examples(title, words) {
  if (!words) return [];
  const listed = words.flatMap((word) => [" · ", isolated(word)]).slice(1);
  return [paragraph(element("span", { className: "note" }, `${title}: `), ...listed)];
}

/** One direction of a story: the main neighbours, and some edges of each fate. */
function direction(title, lead, neighbours, played, unplayed) {
  if (!neighbours && !played && !unplayed) return [];
  const buttons = (neighbours ?? []).map(([key, count]) => keyButton(key, ` ${number(count)}`));
  return [
    element("h4", {}, title),
    paragraph(
      element("span", { className: "note" }, buttons.length ? `${lead}: ` : ""),
      ...buttons,
    ),
    ...examples(terms.played, played),
    ...examples("left out", unplayed),
  ];
}

function details(side, key) {
  const story = side.stories[key];
  if (!story) return [note(`This page had no room for its neighbours and ${terms.edge}s.`)];
  const edges = `${terms.edge[0].toUpperCase()}${terms.edge.slice(1)}s`;
  return [
    ...direction(
      `${edges} that it begins`,
      "lead to",
      story.next,
      story.played_out,
      story.unplayed_out,
    ),
    ...direction(
      `${edges} that it ends`,
      "come from",
      story.previous,
      story.played_in,
      story.unplayed_in,
    ),
    ...(side.has_words ? [] : [note("A count table has no words to show.")]),
  ];
}

function story(key) {
  const parts = sides.flatMap((side) => {
    const heading = compared ? [element("h3", {}, isolated(side.name))] : [];
    if (!degree(side, key)) return [...heading, paragraph(`It begins and ends no ${terms.edge}.`)];
    return [...heading, verdict(side, key), counts(side, key), ...details(side, key)];
  });
  return [element("h2", {}, "“", isolated(shown(keys[key], 200)), "”"), ...parts];
}

/** Text as a search compares it: without case or accents. */
const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
let foldedKeys;

/** The keys that match, best first. For a whole word, those are the keys at its two ends. */
function matches(typed) {
  foldedKeys ??= keys.map(folded);
  const exact = typed.normalize("NFC");
  const loose = folded(typed.trim());
  const tests = [
    (key) => keys[key] === exact,
    (key) => keys[key] === exact.trim().toLowerCase(),
    (key) => foldedKeys[key] === loose,
    (key) => foldedKeys[key].startsWith(loose),
    (key) => foldedKeys[key].includes(loose),
  ];
  if (terms.edge === "word") {
    const isEnd = (test) => (key) => foldedKeys[key] !== "" && test(foldedKeys[key]);
    tests.push(
      isEnd((key) => loose.startsWith(key)),
      isEnd((key) => loose.endsWith(key)),
    );
  }
  return [...new Set(tests.flatMap((test) => allKeys.filter(test)))];
}

function matchList(found) {
  if (!found.length) return [note(`No ${terms.node} on this page matches.`)];
  const more = found.length - MATCHES;
  const buttons = found.slice(0, MATCHES).map((key) => keyButton(key));
  return more > 0 ? [...buttons, note(`and ${number(more)} more`)] : buttons;
}

function jointRow(key) {
  const cells = sides.flatMap((side) => [
    number(side.out_degree[key]),
    number(side.in_degree[key]),
    signedShare(share(side, key)),
  ]);
  return tableRow(keyButton(key), [...cells, signedShare(difference(key))]);
}
