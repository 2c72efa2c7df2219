// The views, as SVG. Each takes a side, and returns `draw(width, selected)` and `move(selected, dx,
// dy)`, which gives what an arrow key selects. A mark has its key as `data-key`, its tooltip as
// `data-tip`, and `aria-current` if it is selected.

const BARS = 12; // of sources, and of sinks
const DIFFERENCES = 16;
const NAMED_AT_A_DOT = 4;
const NAMED_BANDS = 4;
const HEIGHT = 420;
const ROW = 18;

const canvas = (width, height, ...parts) => shape("svg", { width, height }, parts);
const rect = (x, y, width, height, fill, more) =>
  shape("rect", { x, y, width, height, fill, ...more });
const line = (x1, y1, x2, y2, stroke, more) => shape("line", { x1, y1, x2, y2, stroke, ...more });
const text = (x, y, anchor, content, more) =>
  shape("text", { x, y, "text-anchor": anchor, ...more }, content);
const mark = (key, tip, isSelected, ...parts) =>
  shape("g", { "data-key": key, "data-tip": tip, "aria-current": isSelected || undefined }, parts);

function describe(side, key) {
  const degrees = `begins ${number(side.out_degree[key])}, ends ${number(side.in_degree[key])}`;
  return `“${shown(keys[key])}” ${degrees}`;
}

const isKey = Number.isInteger; // what is selected may also be text that is no key
const including = (some, key) => (isKey(key) && !some.includes(key) ? [...some, key] : [...some]);
const jointShare = (key) => sum(sides.map((side) => share(side, key)));
const sourcesFirst = (a, b) => jointShare(b) - jointShare(a);

/** Arrow keys that go through a list. */
const along = (order) => (selected, dx, dy) =>
  order.includes(selected)
    ? order.at((order.indexOf(selected) + dx + dy) % order.length)
    : order[0];

// Two sides of different sizes can share a scale only as shares of their size.
const scaled = (side, edges) => (compared ? percent(side, edges) : edges);
const written = compared ? signedShare : signed;
const scaleName = compared ? `imbalance per 100 ${terms.edge}s` : "imbalance";

function caption(drawn) {
  const more = counted(key_count - drawn, `more ${terms.node}`);
  return drawn < key_count ? `${scaleName}; ${more} not shown` : scaleName;
}

/** A row for each key, about a line at 0. The whole row is the target, however short its marks. */
function keyRows(width, listed, selected, reach, tip, marks) {
  const names = listed.map((key) => shown(keys[key], 12));
  const left = 12 + 8 * largest(names.map((name) => name.length));
  const zero = (left + width) / 2;
  const x = (value) => zero + (value / (reach || 1)) * (width - zero - 58);
  const rows = listed.map((key, row) =>
    mark(
      key,
      tip(key),
      key === selected,
      rect(0, row * ROW, width, ROW, key === selected ? "var(--pale)" : "transparent"),
      text(left - 6, (row + 0.5) * ROW, "end", names[row]),
      marks(key, x, (row + 0.5) * ROW),
    ),
  );
  const bottom = listed.length * ROW;
  const axis = line(zero, 0, zero, bottom, "var(--ink)", { "pointer-events": "none" });
  return canvas(
    width,
    bottom + 26,
    rows,
    axis,
    text(width / 2, bottom + 16, "middle", caption(listed.length)),
  );
}

/** A number beside the mark that it stands for, on the side away from another. */
function beside(x, y, value, other = 0) {
  const isRight = value >= other;
  return text(x(value) + (isRight ? 7 : -7), y, isRight ? "start" : "end", written(value));
}

function bars(side) {
  const extremes = sides.flatMap((one) =>
    [1, -1].flatMap((sign) =>
      ranked((key) => sign * imbalance(one, key)).slice(0, BARS / sides.length),
    ),
  );
  const order = extremes.length
    ? [...new Set(extremes)].sort(sourcesFirst)
    : allKeys.slice(0, BARS);
  const reach = largest(
    sides.flatMap((one) => order.map((key) => scaled(one, imbalance(one, key)))),
  );

  function bar(key, x, y) {
    const value = scaled(side, imbalance(side, key));
    const [from, to] = [x(Math.min(0, value)), x(Math.max(0, value))];
    return [rect(from, y - 7, to - from, 14, colourOf(value)), beside(x, y, value)];
  }
  const tip = (key) => describe(side, key);
  const draw = (width, selected) =>
    keyRows(width, including(order, selected).sort(sourcesFirst), selected, reach, tip, bar);
  return { draw, move: along(order) };
}

function mostDifferent() {
  const different = ranked((key) => Math.abs(difference(key)));
  return (different.length ? different : allKeys).slice(0, DIFFERENCES);
}

function differences() {
  const order = mostDifferent();

  function dots(key, x, y) {
    const [a, b] = sides.map((side) => share(side, key));
    const diamond = `M${x(b) - 5},${y} l5,-5 l5,5 l-5,5 z`;
    return [
      line(x(a), y, x(b), y, "#aaa", { "stroke-width": 2 }),
      shape("circle", { cx: x(a), cy: y, r: 5, fill: colourOf(a) }),
      shape("path", { d: diamond, fill: "white", stroke: colourOf(b), "stroke-width": 2 }),
      beside(x, y, a, b),
      a !== b && beside(x, y, b, a),
    ];
  }
  const tip = (key) => sides.map((side) => `${describe(side, key)} in ${side.name}`).join("; ");

  function draw(width, selected) {
    const listed = including(order, selected);
    const reach = largest(sides.flatMap((side) => listed.map((key) => share(side, key))));
    return keyRows(width, listed, selected, reach, tip, dots);
  }
  return { draw, move: along(order) };
}

/** A logarithm that keeps 0. */
const squeezed = (value) => Math.log10(1 + Math.abs(value));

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
  const most = largest(sides.flatMap((one) => [largest(one.out_degree), largest(one.in_degree)]));

  function describeDot([key, ...others]) {
    if (!others.length) return describe(side, key);
    const named = others.slice(0, NAMED_AT_A_DOT).map((other) => shown(keys[other], 14));
    const more = others.length - named.length;
    return `${describe(side, key)}; so do ${named.join(", ")}${more ? ` and ${number(more)} more` : ""}`;
  }

  function draw(width, selected) {
    const [left, bottom] = [30 + 7 * number(most).length, HEIGHT - 44];
    const x = (edges) => left + 6 + ((width - left - 30) * squeezed(edges)) / squeezed(most);
    const y = (edges) => bottom - 6 - ((bottom - 30) * squeezed(edges)) / squeezed(most);
    const circle = (key, r, more) =>
      shape("circle", { cx: x(side.out_degree[key]), cy: y(side.in_degree[key]), r, ...more });
    const layer = (r, style) =>
      dots.map((dot) => mark(dot[0], describeDot(dot), false, circle(dot[0], r, style(dot[0]))));
    const ticks = [0, ...roundNumbers(most)].map((tick) => [
      line(x(tick), 0, x(tick), bottom, "#eee"),
      line(left, y(tick), width, y(tick), "#eee"),
      text(x(tick), bottom + 10, "middle", number(tick)),
      text(left - 4, y(tick), "end", number(tick)),
    ]);
    const ring = (key) => {
      const [across, down] = [x(side.out_degree[key]), y(side.in_degree[key])];
      const anchor = across > width / 2 ? "end" : "start";
      const halo = { stroke: "white", "stroke-width": 4, "paint-order": "stroke" };
      const name = text(across, down - 17, anchor, shown(keys[key], 14), {
        "font-weight": 700,
        ...halo,
      });
      const round = circle(key, 8, { fill: "none", stroke: "var(--ink)", "stroke-width": 2 });
      return mark(key, describe(side, key), true, round, name);
    };
    return canvas(
      width,
      HEIGHT,
      ticks,
      line(x(0), y(0), x(most), y(most), "var(--grey)", { "stroke-dasharray": 6 }),
      text((left + width) / 2, HEIGHT - 12, "middle", `out-degree: ${terms.edge}s that it begins`),
      text(-bottom / 2, 8, "middle", `in-degree: ${terms.edge}s that it ends`, {
        transform: "rotate(-90)",
      }),
      layer(11, () => ({ fill: "transparent" })), // wider targets, under all the dots
      layer(dots.length > 60 ? 3.5 : 6, (key) => ({
        fill: colourOf(imbalance(side, key)),
        opacity: 0.65,
      })),
      isKey(selected) && degree(side, selected) > 0 && ring(selected),
    );
  }
  return { draw, move: along(dots.map(([key]) => key)) };
}

/** The heatmap's cells, row by row. Each has a `name`, a `heat` for each side, and perhaps a `key`. */
function letterGrid() {
  const { rows, columns, cell } = letters;
  const cells = rows.flatMap((first, row) =>
    columns.map((second, column) => ({
      name: first + second + (letters.summed ? "…" : ""),
      heat: letters.heat.map((heat) => heat[row * columns.length + column]),
    })),
  );
  for (const key of allKeys) if (cell[key] >= 0) cells[cell[key]].key ??= key; // the busiest
  return { cells, across: columns.length, cellOf: (key) => cell[key] };
}

/** The same where letters make no grid: the busiest keys, each in a cell that bears its name. */
function tileGrid() {
  const longest = largest(keys.slice(0, 150).map((key) => [...key].length));
  const across = [12, 12, 10, 7, 6][longest] ?? 4;
  const tiles = allKeys.slice(0, 13 * across).sort(sourcesFirst);
  const heat = (key) => sides.map((side) => (degree(side, key) ? imbalance(side, key) : null));
  const cells = tiles.map((key) => ({ key, name: keys[key], heat: heat(key) }));
  return { cells, across, cellOf: (key) => tiles.indexOf(key) };
}

function heatmap(side) {
  const { cells, across, cellOf } = letters ? letterGrid() : tileGrid();
  const down = Math.ceil(cells.length / across);
  const find = (selected) =>
    isKey(selected) ? cellOf(selected) : cells.findIndex((cell) => cell.name === selected);

  // Shades are logarithmic in the edges of the largest side, which puts both on one scale of shares.
  const size = largest(sides.map((one) => one.total));
  const level = (at, edges) => (edges * size) / sides[at].total;
  const most =
    largest(cells.flatMap((cell) => cell.heat.map((edges, at) => level(at, edges)))) || 1;
  const darkest = letters ? 1 : 0.6; // a tile's name must stay legible
  const shade = (x, y, width, height, value) =>
    rect(x, y, width, height, colourOf(value), {
      "fill-opacity": 0.12 + ((darkest - 0.12) * squeezed(value)) / squeezed(most),
    });

  function legend(width, y) {
    const steps = [Math.round(most), Math.round(Math.sqrt(most))];
    const values = [...new Set([...steps.map((step) => -step), 0, ...steps.reverse()])];
    const each = width / values.length;
    return values.map((value, at) => [
      shade(at * each, y, each - 2, 8, value),
      text((at + 0.5) * each, y + 18, "middle", written(compared ? (100 * value) / size : value)),
    ]);
  }

  function draw(width, selected) {
    const margin = letters ? 18 : 0;
    const [wide, high] = [(width - margin - 1) / across, Math.min(28, 350 / down)];
    const font = { "font-size": Math.min(12, 1.2 * wide, 1.1 * high) };
    const [x, y] = [
      (at) => margin + (at % across) * wide,
      (at) => margin + 1 + Math.floor(at / across) * high,
    ];
    const [own, chosen] = [sides.indexOf(side), find(selected)];
    const marks = cells.map(({ key, name, heat }, at) => {
      if (heat[own] === null && letters) return null;
      const tip = letters?.summed
        ? `“${name}”: imbalance ${signed(heat[own])}`
        : describe(side, key);
      return mark(
        key,
        tip,
        false,
        heat[own] !== null && shade(x(at), y(at), wide - 1, high - 1, level(own, heat[own])),
        !letters && text(x(at) + wide / 2, y(at) + high / 2, "middle", shown(name, 10)),
      );
    });
    const frame = { stroke: "black", "stroke-width": 2, "aria-current": true };
    const bottom = margin + down * high;
    return canvas(
      width,
      bottom + 62,
      letters?.rows.map((name, row) =>
        text(12, y(row * across) + high / 2, "end", shown(name), font),
      ),
      letters?.columns.map((name, column) =>
        text(x(column) + wide / 2, 9, "middle", shown(name), font),
      ),
      marks,
      chosen >= 0 && rect(x(chosen), y(chosen), wide - 1, high - 1, "none", frame),
      legend(width, bottom + 12),
      text(width / 2, bottom + 50, "middle", letters ? scaleName : caption(cells.length)),
    );
  }

  function move(selected, dx, dy) {
    const from = find(selected);
    const column = (from % across) + dx;
    const isInside = column >= 0 && column < across;
    const cell = from < 0 ? cells[0] : (isInside && cells[from + dx + dy * across]) || cells[from];
    return cell.key ?? cell.name;
  }
  return { draw, move };
}

const FATES = {
  used: { name: "in the chain", colour: "chain" },
  blocked_at_prefix: { name: "blocked at start", colour: "source" },
  blocked_at_suffix: { name: "blocked at end", colour: "sink" },
  unreachable: { name: "unreachable", colour: "grey" },
  blocked_by_group: { name: "group used up", colour: "group" },
  blocked_by_limit: { name: "over a limit", colour: "ink" },
};

/** The left column of the flow diagram: some keys by name, and the rest of each kind together. */
function bands(side, named) {
  return [1, 0, -1].flatMap((sign) => {
    const [kind, colour] = [kindOf(sign), colourOf(sign)];
    const own = named.filter((key) => kindOf(imbalance(side, key)) === kind);
    const byFate = (key) => side.fates.map((fate) => fate.by_key[key]);
    const rest = side.fates.map((fate) => fate[kind] - sum(own.map((key) => fate.by_key[key])));
    return [
      ...own.map((key) => ({ key, name: `“${shown(keys[key], 10)}”`, colour, parts: byFate(key) })),
      { name: sign ? `${own.length ? "other " : ""}${kind}s` : kind, colour, parts: rest },
    ];
  });
}

function flow(side) {
  const order = ranked((key) => side.out_degree[key]).slice(0, NAMED_BANDS);
  const perEdge = (HEIGHT - 9 * ROW) / side.total; // the rest of the height parts the bands

  /** Drop the empty bands of a column, and spread the others over the height. */
  function stacked(column) {
    const kept = column
      .map((band) => ({ ...band, size: sum(band.parts) }))
      .filter((band) => band.size);
    const gap = (9 * ROW) / kept.length;
    let top = gap / 2;
    for (const band of kept) {
      band.top = band.next = top;
      band.middle = top + (band.size * perEdge) / 2;
      top += band.size * perEdge + gap;
    }
    return kept;
  }

  function draw(width, selected) {
    const [left, right] = [100, width - 112];
    const starts = stacked(bands(side, including(order, selected)));
    const ends = stacked(
      side.fates.map((fate, at) => ({
        ...FATES[fate.name],
        at,
        parts: starts.map((band) => band.parts[at]),
      })),
    );
    const amount = (edges) => `${number(edges)} of ${counted(side.total, terms.edge)}`;

    function ribbon(start, end) {
      const [edges, a, b, bend] = [start.parts[end.at], start.next, end.next, (left + right) / 2];
      const high = edges * perEdge;
      start.next += high;
      end.next += high;
      const there = `M${left},${a} C${bend},${a} ${bend},${b} ${right},${b} v${high}`;
      const d = `${there} C${bend},${b + high} ${bend},${a + high} ${left},${a + high}`;
      const opacity = start.key === selected ? 0.7 : 0.22;
      const path = shape("path", { d, fill: `var(--${end.colour})`, opacity });
      return mark(start.key, `${start.name} → ${end.name}: ${amount(edges)}`, false, path);
    }
    const post = (x, band, fill) => rect(x, band.top, 10, Math.max(1, band.size * perEdge), fill);
    return canvas(
      width,
      HEIGHT,
      starts.map((start) => ends.map((end) => ribbon(start, end))),
      starts.map((start) =>
        mark(
          start.key,
          `${start.name}: ${amount(start.size)}`,
          start.key === selected,
          rect(
            0,
            start.middle - ROW / 2,
            left,
            ROW,
            start.key === selected ? "var(--pale)" : "transparent",
          ),
          post(left - 10, start, start.colour),
          text(left - 14, start.middle, "end", start.name),
        ),
      ),
      ends.map((end) => [
        mark(undefined, amount(end.size), false, post(right, end, `var(--${end.colour})`)),
        text(right + 14, end.middle - 7, "start", end.name),
        text(right + 14, end.middle + 7, "start", `${rough(percent(side, end.size))}%`),
      ]),
    );
  }
  return { draw, move: along(order) };
}
