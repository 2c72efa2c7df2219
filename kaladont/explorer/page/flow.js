// The flow diagram: all edges, then the keys that they begin with, then their fates.

const NAMED_BANDS = 4;
const GAP = 14; // pixels between two bands, which is room for a label
const MARGIN = 14;

const FATES = {
  used: { name: "in the chain", colour: colours.chain },
  blocked_at_prefix: { name: "blocked at start", colour: colours.source },
  blocked_at_suffix: { name: "blocked at end", colour: colours.sink },
  unreachable: { name: "unreachable", colour: colours.grey },
  blocked_by_group: { name: "group used up", colour: colours.group },
};
const KINDS = {
  source: { field: "sources", name: "sources" },
  balanced: { field: "balanced", name: `balanced ${terms.node}s` },
  sink: { field: "sinks", name: "sinks" },
};

/** The middle column: some keys by name, and the rest of each kind together. */
function bands(side, named) {
  return Object.entries(KINDS).flatMap(([kind, { field, name }]) => {
    const colour = colours[kind] ?? colours.grey;
    const own = named.filter((key) => kindOf(imbalance(side, key)) === kind);
    const rest = side.fates.map((fate) => fate[field] - sum(own.map((key) => fate.by_key[key])));
    return [
      ...own.map((key) => ({
        key,
        name: `“${label(keys[key], 10)}”`,
        colour,
        byFate: side.fates.map((fate) => fate.by_key[key]),
      })),
      { name: own.length ? `other ${name}` : name, colour, byFate: rest },
    ];
  });
}

function flow(side) {
  const order = highest((key) => side.out_degree[key], NAMED_BANDS);

  function figure(selected, { width, height }) {
    const middle = bands(side, including(order, selected))
      .map((band) => ({ ...band, value: sum(band.byFate) }))
      .filter((band) => band.value > 0);
    const ends = side.fates
      .map((fate, at) => ({ ...FATES[fate.name], at, value: sum(middle.map((b) => b.byFate[at])) }))
      .filter((end) => end.value > 0);
    const whole = { name: "all", colour: colours.grey, value: side.total };
    const nodes = [whole, ...middle, ...ends];

    // Plotly would reorder the bands, so each is given its centre, as a fraction of the height.
    const gap = GAP / (height - 2 * MARGIN);
    const filled = 1 - gap * (Math.max(middle.length, ends.length) - 1);
    for (const [column, x] of [
      [[whole], 0.01],
      [middle, 0.25],
      [ends, 0.99],
    ]) {
      let top = (1 - filled - gap * (column.length - 1)) / 2;
      for (const node of column) {
        const thickness = (filled * node.value) / side.total;
        Object.assign(node, { x, y: top + thickness / 2 });
        top += thickness + gap;
      }
    }

    const isChosen = (band) => band.key === selected;
    const links = middle.flatMap((band) => [
      { from: whole, to: band, band, value: band.value, colour: colours.grey },
      ...ends.map((end) => ({
        from: band,
        to: end,
        band,
        value: band.byFate[end.at],
        colour: end.colour,
      })),
    ]);
    const caption = (node) => {
      if (ends.includes(node)) return `${node.name}, ${rough(percent(side, node.value))}%`;
      return isChosen(node) ? `<b>${node.name}</b>` : node.name;
    };
    const amount = `%{value:,} of ${counted(side.total, terms.edge)}<extra></extra>`;
    const trace = {
      type: "sankey",
      arrangement: "fixed",
      textfont: {
        size: width < 400 ? 10.5 : 12,
        color: colours.ink,
        shadow: "0 0 3px white, 0 0 3px white",
      },
      node: {
        label: nodes.map(caption),
        color: nodes.map((node) => node.colour),
        x: nodes.map((node) => node.x),
        y: nodes.map((node) => node.y),
        customdata: nodes.map((node) => node.key ?? null),
        pad: GAP,
        thickness: 12,
        line: { width: 0 },
        hovertemplate: `%{label}<br>${amount}`,
      },
      link: {
        source: links.map((link) => nodes.indexOf(link.from)),
        target: links.map((link) => nodes.indexOf(link.to)),
        value: links.map((link) => link.value),
        color: links.map((link) => link.colour + (isChosen(link.band) ? "aa" : "38")), // opacity
        label: links.map((link) => `${link.from.name} → ${link.to.name}`),
        customdata: links.map((link) => link.band.key ?? null),
        hovertemplate: `%{label}<br>${amount}`,
      },
    };
    return { data: [trace], layout: layout({ margin: { l: 6, r: 6, t: MARGIN, b: MARGIN } }) };
  }
  return { order, figure };
}
