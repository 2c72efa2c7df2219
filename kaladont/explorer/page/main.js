// Unpacks the library, draws the views, and links them through one selected key.

const VIEWS = { difference: differences, bars, degrees, heatmap, flow };
const STEPS = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 };

const byId = (id) => document.getElementById(id);
const charts = [];
let selected = compared
  ? mostDifferent()[0]
  : (highest((key) => imbalance(sides[0], key), 1)[0] ?? 0);

async function loadPlotly() {
  const packed = Uint8Array.from(atob(byId("library").textContent), (byte) => byte.charCodeAt(0));
  const unpacked = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
  document.head.append(element("script", { textContent: await new Response(unpacked).text() }));
}

function drawChart({ box, view }) {
  const size = { width: box.clientWidth, height: box.clientHeight };
  const { data, layout } = view.figure(selected, size);
  return Plotly.react(box, data, { ...layout, ...size }, { displayModeBar: false });
}

function tellStory() {
  byId("story").replaceChildren(...story(selected));
  for (const button of document.querySelectorAll("button[data-key]")) {
    button.setAttribute("aria-current", Number(button.dataset.key) === selected);
  }
}

function select(key) {
  if (!Number.isInteger(key)) return; // a mark that stands for no one key
  selected = key;
  document.body.classList.add("open");
  tellStory();
  byId("sheet").scrollTop = 0;
  charts.forEach(drawChart);
}

function step(event, order) {
  if (!(event.key in STEPS) || !order.length) return;
  event.preventDefault();
  const at = order.indexOf(selected);
  select(at < 0 ? order[0] : order.at((at + STEPS[event.key]) % order.length));
}

async function addChart(box, view) {
  const chart = { box, view };
  await drawChart(chart);
  charts.push(chart);
  box.on("plotly_click", (event) => select(event.points[0]?.customdata));
  box.addEventListener("keydown", (event) => step(event, view.order));
  let width = box.clientWidth;
  new ResizeObserver(() => {
    if (box.clientWidth !== width) drawChart(chart);
    width = box.clientWidth;
  }).observe(box);
}

function listen() {
  const search = byId("search");
  const close = () => document.body.classList.remove("open");
  search.addEventListener("input", () => {
    const found = search.value ? matches(search.value) : [];
    byId("matches").replaceChildren(...(search.value ? matchList(found) : []));
    if (keys[found[0]] === search.value) select(found[0]);
  });
  search.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && search.value) select(matches(search.value)[0]);
  });
  document.addEventListener("click", (event) => {
    const button = event.target.closest("button[data-key]");
    if (!button) return;
    select(Number(button.dataset.key));
    if (!button.isConnected) byId("story").focus(); // it went with the story before
  });
  document.addEventListener("keydown", (event) => {
    if (event.key === "Escape") close();
  });
  byId("close").addEventListener("click", close);
}

if (compared) document.querySelector("#joint tbody").append(...mostDifferent().map(jointRow));
tellStory();
listen();
try {
  await loadPlotly();
  for (const [name, view] of Object.entries(VIEWS)) {
    for (const [at, box] of document.querySelectorAll(`#${name} .chart`).entries()) {
      await addChart(box, view(sides[at]));
    }
  }
  byId("status").remove();
} catch (error) {
  byId("status").textContent =
    `This browser could not draw the charts (${error.message}). Try a newer one.`;
  throw error;
}
