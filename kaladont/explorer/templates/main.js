// Draws the views, and links them through what is selected: a key, or text that is none.

const VIEWS = { difference: differences, bars, degrees, heatmap, flow };
const NARROWEST = 260; // pixels; a hidden frame has none
const ARROWS = { ArrowDown: [0, 1], ArrowUp: [0, -1], ArrowRight: [1, 0], ArrowLeft: [-1, 0] };

const byId = (id) => document.getElementById(id);
const charts = Object.entries(VIEWS).flatMap(([name, view]) =>
  [...document.querySelectorAll(`#${name} .chart`)].map((box, at) => ({ box, ...view(sides[at]) })),
);
let selected = compared ? mostDifferent()[0] : (ranked((key) => imbalance(sides[0], key))[0] ?? 0);

function refill(id, ...children) {
  byId(id).replaceChildren();
  filled(byId(id), {}, children);
}

function drawCharts() {
  const widths = charts.map(({ box }) => Math.max(NARROWEST, box.clientWidth));
  charts.forEach(({ box, draw }, at) => box.replaceChildren(draw(widths[at], selected)));
}

function show() {
  refill("story", story(selected));
  for (const button of document.querySelectorAll("button[data-key]")) {
    button.setAttribute("aria-current", Number(button.dataset.key) === selected);
  }
  drawCharts();
}

/** Select something. If that was done in a chart, keep its mark in view. */
function select(chosen, chart) {
  selected = chosen;
  document.body.classList.add("open");
  show();
  byId("sheet").scrollTop = 0;
  chart?.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
}

function answerSearch() {
  const typed = byId("search").value.normalize("NFC");
  const { found, shows } = typed ? search(typed) : {};
  refill("matches", shows);
  if (typed) select(found);
}

function showTip(event) {
  const [tip, words] = [byId("tip"), event.target.closest("[data-tip]")?.dataset.tip];
  tip.hidden = !words || event.pointerType === "touch";
  tip.textContent = words;
  tip.style.left = `${Math.max(0, Math.min(event.clientX + 12, innerWidth - 280))}px`;
  tip.style.top = `${event.clientY + 16}px`;
}

const hideTip = () => (byId("tip").hidden = true);
const closeSheet = () => document.body.classList.remove("open");

byId("search").addEventListener("input", answerSearch);
byId("search").addEventListener("keydown", (event) => event.key === "Enter" && answerSearch());
byId("close").addEventListener("click", closeSheet);
document.addEventListener("keydown", (event) => event.key === "Escape" && closeSheet());
document.addEventListener("pointermove", showTip);
document.addEventListener("scroll", hideTip);
document.addEventListener("click", (event) => {
  const target = event.target.closest("[data-key]");
  if (!target) return;
  const isInStory = byId("story").contains(target);
  select(Number(target.dataset.key), target.closest(".chart"));
  if (isInStory)
    byId("story").focus({ preventScroll: true }); // the button went with its story
  else if (target.closest("#joint")) target.scrollIntoView({ block: "nearest" });
});
for (const { box, move } of charts) {
  box.addEventListener("keydown", (event) => {
    if (!(event.key in ARROWS)) return;
    event.preventDefault();
    select(move(selected, ...ARROWS[event.key]) ?? selected, box);
  });
}

if (compared) document.querySelector("#joint tbody").append(...mostDifferent().map(jointRow));
show();
addEventListener("resize", drawCharts);
byId("status").remove();
