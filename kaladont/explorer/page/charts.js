// The views. Each takes a side, and returns the keys that the arrow keys go through and a function
// from the selected key to a Plotly figure. Every mark carries its key as `customdata`.

const BARS = 12; // of sources, and of sinks
const DIFFERENCES = 16;
const NAMED_AT_A_DOT = 4;

function layout(own) {
  return {
    margin: { l: 10, r: 10, t: 8, b: 10 },
    font: { family: "system-ui, sans-serif", size: 12, color: colours.ink },
    hoverlabel: { bgcolor: "white", bordercolor: colours.grey, font: { color: colours.ink } },
    hovermode: "closest",
    dragmode: false, // a finger scrolls the page
    showlegend: false,
    ...own,
  };
}

function axis(title, own) {
  return {
    title: { text: title, standoff: 8, font: { size: 12 } },
    type: "linear",
    automargin: true,
    fixedrange: true,
    gridcolor: "#eee",
    ...own,
  };
}

/** An axis with a name at each of the positions 0, 1, 2 ... */
function namedAxis(title, names, { down = false, size = 12 } = {}) {
  const range = [-0.5, names.length - 0.5];
  return axis(title, {
    tickvals: names.map((_, at) => at),
    ticktext: names.map((name) => label(name, 14)),
    tickangle: 0,
    tickfont: { size },
    ticks: "",
    range: down ? range.reverse() : range,
    showgrid: false,
    zeroline: false,
  });
}

function describe(side, key) {
  const degrees = `begins ${number(side.out_degree[key])}, ends ${number(side.in_degree[key])}`;
  return `<b>${label(keys[key])}</b><br>${degrees}`;
}

const including = (some, key) => (key === null || some.includes(key) ? [...some] : [...some, key]);

function rowHighlight(row) {
  const band = { type: "rect", layer: "below", fillcolor: colours.pale, line: { width: 0 } };
  return row < 0 ? [] : [{ ...band, xref: "paper", x0: 0, x1: 1, y0: row - 0.5, y1: row + 0.5 }];
}

// Two sides of different sizes can share a scale only as shares of their size.
const scaled = (side, edges) => (compared ? percent(side, edges) : edges);
const scaleName = compared ? `imbalance per 100 ${terms.edge}s` : "imbalance";

function bars(side) {
  const each = BARS / sides.length;
  const extremes = sides.flatMap((one) => [
    ...highest((key) => imbalance(one, key), each),
    ...highest((key) => -imbalance(one, key), each),
  ]);
  const jointShare = (key) => sum(sides.map((one) => share(one, key)));
  const bySize = (a, b) => jointShare(b) - jointShare(a);
  const order = extremes.length ? [...new Set(extremes)].sort(bySize) : allKeys.slice(0, BARS);
  const heights = (one, some) => some.map((key) => scaled(one, imbalance(one, key)));
  const longest = largest(sides.flatMap((one) => heights(one, order))) || 1;

  function figure(selected, { width }) {
    const reach = longest * (width < 450 ? 1.7 : 1.45); // room for the numbers beside the bars
    const listed = including(order, selected).sort(bySize);
    const x = heights(side, listed);
    const trace = {
      type: "bar",
      orientation: "h",
      x,
      y: listed.map((_, row) => row),
      customdata: listed,
      marker: { color: x.map(colourOf) },
      text: x.map(compared ? signedShare : signed),
      textposition: "outside",
      constraintext: "none",
      textfont: { size: 11 },
      hovertext: listed.map((key) => describe(side, key)),
      hoverinfo: "text",
    };
    const own = {
      hovermode: "y", // the whole row is the target, however short its bar
      xaxis: axis(scaleName, { range: [-reach, reach], zerolinecolor: colours.ink }),
      yaxis: namedAxis(
        "",
        listed.map((key) => keys[key]),
        { down: true },
      ),
      shapes: rowHighlight(listed.indexOf(selected)),
    };
    return { data: [trace], layout: layout(own) };
  }
  return { order, figure };
}

const mostDifferent = () => {
  const different = highest((key) => Math.abs(difference(key)), DIFFERENCES);
  return different.length ? different : allKeys.slice(0, DIFFERENCES);
};

function differences() {
  const order = mostDifferent();

  function figure(selected) {
    const listed = including(order, selected);
    const ties = {
      mode: "lines",
      x: listed.flatMap((key) => [share(sides[0], key), share(sides[1], key), null]),
      y: listed.flatMap((_, row) => [row, row, null]),
      line: { color: "#bbb", width: 2 },
      hoverinfo: "skip",
      showlegend: false,
    };
    const symbols = ["circle", "diamond-open"];
    const marker = (at, color) => ({
      symbol: symbols[at],
      size: 10,
      color,
      line: { width: 2 * at },
    });
    const dots = sides.map((side, at) => ({
      mode: "markers",
      x: listed.map((key) => share(side, key)),
      y: listed.map((_, row) => row),
      customdata: listed,
      marker: marker(
        at,
        listed.map((key) => colourOf(imbalance(side, key))),
      ),
      hovertext: listed.map((key) => `${describe(side, key)}<br>in ${label(side.name)}`),
      hoverinfo: "text",
      showlegend: false,
    }));
    // The legend tells the sides apart by shape alone, since the colours mean source and sink.
    const legend = sides.map((side, at) => ({
      mode: "markers",
      x: [null],
      y: [null],
      name: label(side.name, 30).replaceAll("␣", " "),
      marker: marker(at, colours.ink),
    }));
    const own = {
      showlegend: true,
      legend: {
        orientation: "h",
        y: 1,
        yanchor: "bottom",
        itemclick: false,
        itemdoubleclick: false,
      },
      xaxis: axis(scaleName, { zerolinecolor: colours.ink }),
      yaxis: namedAxis(
        "",
        listed.map((key) => keys[key]),
        { down: true },
      ),
      shapes: rowHighlight(listed.indexOf(selected)),
    };
    return { data: [ties, ...dots, ...legend], layout: layout(own) };
  }
  return { order, figure };
}

/** A logarithm that keeps 0 and the sign. */
const squeezed = (value) => Math.sign(value) * Math.log10(1 + Math.abs(value));

/** The powers of ten up to a value, with twos and fives between them if they would be few. */
function roundNumbers(most) {
  const steps = most < 100 ? [1, 2, 5] : [1];
  const powers = Array.from({ length: 19 }, (_, power) => 10 ** power);
  return powers.flatMap((power) => steps.map((step) => step * power)).filter((n) => n <= most);
}

function degrees(side) {
  const atDot = new Map();
  for (const key of allKeys.filter((key) => degree(side, key) > 0)) {
    const dot = `${side.out_degree[key]} ${side.in_degree[key]}`;
    if (!atDot.has(dot)) atDot.set(dot, []);
    atDot.get(dot).push(key);
  }
  const dots = [...atDot.values()];
  const order = dots.map(([key]) => key);
  const x = (key) => squeezed(side.out_degree[key]);
  const y = (key) => squeezed(side.in_degree[key]);

  function describeDot([key, ...others]) {
    if (!others.length) return describe(side, key);
    const named = others.slice(0, NAMED_AT_A_DOT).map((other) => label(keys[other], 14));
    const more = others.length - named.length;
    return `${describe(side, key)}<br>so do ${named.join(", ")}${more ? ` and ${number(more)} more` : ""}`;
  }

  const trace = {
    mode: "markers",
    x: order.map(x),
    y: order.map(y),
    customdata: order,
    marker: {
      color: order.map((key) => colourOf(imbalance(side, key))),
      size: dots.length > 60 ? 7 : 12,
      opacity: 0.65,
    },
    hovertext: dots.map(describeDot),
    hoverinfo: "text",
  };
  const most = largest(sides.flatMap((one) => [largest(one.out_degree), largest(one.in_degree)]));
  const reach = 1.08 * squeezed(Math.max(1, most));
  const ticks = [0, ...roundNumbers(most)];
  const scale = (title) =>
    axis(title, {
      tickvals: ticks.map(squeezed),
      ticktext: ticks.map(number),
      range: [-0.04 * reach, reach],
      zeroline: false,
    });
  const balance = { color: colours.grey, width: 1, dash: "dash" };

  function figure(selected) {
    const marked = selected !== null && degree(side, selected) > 0 ? [selected] : [];
    const ring = {
      mode: "markers",
      x: marked.map(x),
      y: marked.map(y),
      marker: { symbol: "circle-open", size: 16, color: colours.ink, line: { width: 2 } },
      hoverinfo: "skip",
    };
    const own = {
      xaxis: scale(`out-degree: ${terms.edge}s that it begins`),
      yaxis: scale(`in-degree: ${terms.edge}s that it ends`),
      shapes: [{ type: "line", x0: 0, y0: 0, x1: reach, y1: reach, line: balance }],
      annotations: marked.map((key) => ({
        x: x(key),
        y: y(key),
        text: `<b>${label(keys[key], 14)}</b>`,
        showarrow: false,
        yshift: y(key) > reach / 2 ? -19 : 19,
        bgcolor: "#fffc",
      })),
    };
    return { data: [trace, ring], layout: layout(own) };
  }
  return { order, figure };
}

function heatmap(side) {
  // A cell that adds up several keys stands for the busiest of them.
  const keyOfCell = new Map();
  for (const key of allKeys) {
    const rival = keyOfCell.get(cell[key]);
    const isBusier = degree(side, key) > (rival === undefined ? 0 : degree(side, rival));
    if (cell[key] >= 0 && isBusier) keyOfCell.set(cell[key], key);
  }
  const order = [...keyOfCell.values()].sort((a, b) => cell[a] - cell[b]);
  const grid = (value) =>
    rows.map((_, row) => columns.map((_, column) => value(row * columns.length + column)));

  function describeCell(at) {
    const key = keyOfCell.get(at);
    if (!summed && key !== undefined) return describe(side, key);
    const letters = rows[Math.floor(at / columns.length)] + columns[at % columns.length];
    const busiest = key === undefined ? "" : `<br>busiest: ${label(keys[key])}`;
    return `<b>${label(letters)}…</b><br>imbalance ${signed(side.heat[at])}${busiest}`;
  }

  // Colours count edges of the largest side, which puts every side on one scale of shares.
  const size = Math.max(...sides.map((one) => one.total));
  const level = (one, edges) => (edges * size) / Math.max(1, one.total);
  const most = Math.max(1, ...sides.map((one) => level(one, largest(one.heat))));
  const unit = compared ? size / 10 ** Math.ceil(Math.log10(size)) : 1;
  const steps = roundNumbers(most / unit).map((step) => step * unit);
  const above = most >= 100 ? steps.slice(1) : steps; // the first would crowd 0
  const ticks = [0, ...above, ...above.map((tick) => -tick)];
  const trace = {
    type: "heatmap",
    z: grid((at) => (side.heat[at] === null ? null : squeezed(level(side, side.heat[at])))),
    customdata: grid((at) => keyOfCell.get(at) ?? null),
    hovertext: grid((at) => (side.heat[at] === null ? "" : describeCell(at))),
    hoverinfo: "text",
    hoverongaps: false,
    colorscale: [
      [0, colours.sink],
      [0.5, "#eee"],
      [1, colours.source],
    ],
    zmin: -squeezed(most),
    zmax: squeezed(most),
    colorbar: {
      title: { text: scaleName, side: "right", font: { size: 11 } },
      tickvals: ticks.map(squeezed),
      ticktext: ticks.map((tick) => (compared ? signedShare((100 * tick) / size) : signed(tick))),
      tickfont: { size: 10 },
      thickness: 8,
      outlinewidth: 0,
      xpad: 2,
    },
  };

  function figure(selected, { width }) {
    const marked = selected !== null && cell[selected] >= 0 ? [cell[selected]] : [];
    const frame = (at) => {
      const [x, y] = [at % columns.length, Math.floor(at / columns.length)];
      return {
        type: "rect",
        x0: x - 0.5,
        x1: x + 0.5,
        y0: y - 0.5,
        y1: y + 0.5,
        line: { color: "black" },
      };
    };
    const oneLetter = columns.length === 1 && columns[0] === "";
    const fitting = Math.min(12, (1.2 * (width - 110)) / columns.length);
    const own = {
      xaxis: namedAxis(oneLetter ? "" : "second letter", columns, { size: fitting }),
      yaxis: namedAxis("first letter", rows, { down: true, size: Math.min(12, 350 / rows.length) }),
      shapes: marked.map(frame),
    };
    return { data: [trace], layout: layout(own) };
  }
  return { order, figure };
}
