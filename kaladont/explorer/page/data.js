// The data of content.py, and how numbers and keys are written. A key is its position in `keys`,
// and a side is one of the one or two sources.

const { terms, colours, keys, rows, columns, summed, cell, sides } = JSON.parse(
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

/** The `count` keys with the highest scores above 0. */
function highest(score, count) {
  const scores = allKeys.map(score);
  return allKeys
    .filter((key) => scores[key] > 0)
    .sort((a, b) => scores[b] - scores[a])
    .slice(0, count);
}

function kindOf(value) {
  if (value === 0) return "balanced";
  return value > 0 ? "source" : "sink";
}

const colourOf = (value) => colours[kindOf(value)] ?? colours.grey;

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

/** Text for Plotly, which would otherwise read tags and entities in it. */
function label(text, longest) {
  return shown(text, longest)
    .replaceAll("&", "&amp;")
    .replaceAll("<", "&lt;")
    .replaceAll(">", "&gt;");
}
