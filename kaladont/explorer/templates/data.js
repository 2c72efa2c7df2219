// The data of content.py, and how text and elements are made. A key is its position in `keys`,
// and a side is one of the one or two sources.

const { terms, keys, key_count, letters, sides } = JSON.parse(
  document.getElementById("data").textContent,
);
const compared = sides.length === 2;
const allKeys = keys.map((_, key) => key);

const degree = (side, key) => side.out_degree[key] + side.in_degree[key];
const imbalance = (side, key) => side.out_degree[key] - side.in_degree[key];
const percent = (side, edges) => (100 * edges) / Math.max(1, side.total);
const share = (side, key) => percent(side, imbalance(side, key));
const difference = (key) => share(sides[0], key) - share(sides[1], key);
const sum = (values) => values.reduce((a, b) => a + b, 0);
const largest = (values) => values.reduce((a, b) => Math.max(a, Math.abs(b)), 0);

/** The keys whose scores are above 0, highest first. */
function ranked(score) {
  const scores = allKeys.map(score);
  return allKeys.filter((key) => scores[key] > 0).sort((a, b) => scores[b] - scores[a]);
}

function kindOf(value) {
  if (value === 0) return "balanced";
  return value > 0 ? "source" : "sink";
}

const colourOf = (value) => `var(--${kindOf(value)}, var(--grey))`;

const formatter = (options) => {
  const format = new Intl.NumberFormat("en", options);
  return (value) => format.format(value).replace("-", "−");
};
const number = formatter({});
const rough = formatter({ maximumSignificantDigits: 3 });
const signed = formatter({ signDisplay: "exceptZero" });
const signedShare = formatter({ signDisplay: "exceptZero", maximumSignificantDigits: 2 });
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

/** A key with its spaces and control characters visible, and without its middle if it is long. */
function shown(text, longest = 40) {
  const visible = text
    .replaceAll(" ", "␣")
    .replace(/\p{Cc}/gu, (c) => JSON.stringify(c).slice(1, -1));
  const letters = [...visible];
  if (letters.length <= longest) return visible;
  const half = Math.floor(longest / 2);
  return [...letters.slice(0, half - 1), "…", ...letters.slice(-half)].join("");
}

/** Strings go into the page only as text nodes and attribute values, never as markup. */
function filled(made, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined) made.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) if (child) made.append(child);
  return made;
}

const element = (tag, attributes, ...children) =>
  filled(document.createElement(tag), attributes, children);
const shape = (tag, attributes, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
