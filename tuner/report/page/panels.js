// Each panel turns a view (the chosen space, GPU and size) into nodes. Trials are summed up before they are
// drawn, so the page's size does not follow their number.
"use strict";

const needsTrials = (panel) => (view) =>
  view.trials ? panel(view) : [note("No trials at this size. They stay in out/trials, on the machine that tuned.")];

const variantText = (gpu, variant) => gpu.parameters.map((p) => `${p.name}=${p.values[p.of_variant[variant]]}`).join(" ");

function choiceRow(view, gpu, winner, cells) {
  const row = tableRow(cells);
  row.className = winner === view.winner ? "choice chosen" : "choice";
  row.onclick = () => view.choose({ gpu: gpu.name, size: winner.size });
  return row;
}

function winnersPanel(view) {
  const all = view.space.gpus.flatMap((gpu) => gpu.winners.map((winner) => [gpu, winner]));
  const names = [...new Set(all.flatMap(([, winner]) => winner.parameters.map(([name]) => name)))];
  const rows = all.map(([gpu, winner]) => {
    const values = new Map(winner.parameters);
    return choiceRow(view, gpu, winner, [
      gpu.name,
      winner.size,
      ...names.map((name) => values.get(name) ?? ""),
      `${winner.time_us.toFixed(2)} ±${winner.error_us.toFixed(2)}`,
      `${(winner.default_time_us / winner.time_us).toFixed(2)}×`,
    ]);
  });
  return [table(["GPU", "size", ...names, "time (µs)", "vs default"], rows)];
}

function mapPanel({ gpu: { map } }) {
  if (!map) return [];
  const colour = (row) => `hsl(${(row * 137.5) % 360} 65% ${[45, 62, 32][row % 3]}%)`;
  const extent = (shape, d) => Math.max(1, shape.size[d]);
  const axes = map.names
    .map((name, d) => ({ name, extents: ascending(map.shapes.map((shape) => extent(shape, d))), of: (shape) => extent(shape, d) }))
    .filter(({ extents }) => extents[0] < extents.at(-1))
    .map((axis) => ({ ...axis, scale: logScale(axis.extents[0], axis.extents.at(-1)) }));
  const byRow = { name: "row", scale: bandScale(map.rows.map((_, row) => row + 1), 16), of: (shape) => shape.row };
  const pairs = axes.length === 1 ? [[axes[0], byRow]] : axes.flatMap((x, i) => axes.slice(i + 1).map((y) => [x, y]));
  const plots = pairs.slice(0, 6).map(([x, y]) => {
    const plot = new Plot(x.scale, x.name, y.scale, y.name);
    for (const shape of map.shapes) {
      const tooltip = `${map.names.map((name, d) => `${name}=${shape.size[d]}`).join(" ")}: ${map.rows[shape.row]}`;
      plot.add("circle", { cx: plot.x(x.of(shape)), cy: plot.y(y.of(shape)), r: 3, fill: colour(shape.row) }, tooltip);
    }
    return plot.node;
  });
  const legend = map.rows.map((text, row) => html("div", {}, html("span", { style: `color: ${colour(row)}` }, "● "), `${row + 1}: ${text}`));
  const percent = (loss) => `${(100 * loss).toFixed(1)}%`;
  return [
    ...plots,
    html("div", {}, legend),
    note(`Each dot is a measured shape. On ${map.held_out} that were held out, the choice is ${percent(map.mean_loss)} behind the fastest variant measured, and ${percent(map.worst_loss)} at worst.`),
  ];
}

function whyPanel(view) {
  const explained = view.gpu.winners.filter((winner) => winner.figures);
  if (explained.length === 0) return [note("This record holds no explanations, since measuring them failed.")];
  const known = (cells) => cells.filter((_, column) => explained.some((winner) => winner.figures[column] !== "-"));
  const rows = explained.map((winner) => choiceRow(view, view.gpu, winner, [winner.size, ...known(winner.figures)]));
  return [
    table(["size", ...known(view.gpu.figure_names)], rows),
    html("p", { class: "verdict" }, view.winner.verdict ?? ""),
    html("p", {}, view.winner.edges ?? ""),
    note(view.winner.notes?.join(" ") ?? ""),
  ];
}

function rooflinePanel(view) {
  const winners = view.gpu.winners.filter((w) => w.bytes > 0 && w.peak_gb_per_s > 0);
  if (winners.length === 0) return [note("It needs `measure.bytes` in the space, and ceilings in the record.")];
  const { peak_gb_per_s: bandwidth, peak_gflop_per_s: arithmetic, launch_us: launchUs } = winners[0];
  // Without a count of operations, the roof is drawn over the bytes moved, where the launch makes the slope.
  const countsOperations = winners.every((w) => w.flops > 0);
  const roof = countsOperations
    ? { ridge: arithmetic / bandwidth, top: arithmetic, x: "operations per byte", y: "GFLOP/s",
        place: (w) => w.flops / w.bytes, work: (w) => w.flops,
        says: `The slope is the memory's ${rounded(bandwidth)} GB/s, and the top is ${rounded(arithmetic)} FP32 GFLOP/s.` }
    : { ridge: (bandwidth * launchUs) / 1e3, top: bandwidth, x: "MB moved", y: "GB/s",
        place: (w) => w.bytes / 1e6, work: (w) => w.bytes,
        says: `Without \`measure.flops\`: the slope is an empty launch's ${rounded(launchUs, 2)} µs, and the top is the memory's ${rounded(bandwidth)} GB/s.` };
  const height = (x) => roof.top * Math.min(1, x / roof.ridge);
  const rate = (w, timeUs) => roof.work(w) / timeUs / 1e3;
  const places = ascending([roof.ridge / 4, roof.ridge * 4, ...winners.map(roof.place)]);
  const x = logScale(places[0], places.at(-1));
  const rates = ascending([height(x.low), roof.top, ...winners.flatMap((w) => [rate(w, w.time_us), rate(w, w.default_time_us)])]);
  const plot = new Plot(x, roof.x, logScale(rates[0], rates.at(-1)), roof.y);
  plot.line([x.low, roof.ridge, x.high].map((at) => [at, height(at)]));
  for (const w of winners) {
    plot.dot(roof.place(w), rate(w, w.default_time_us), "spread", `the default, ${w.size}`);
    plot.dot(roof.place(w), rate(w, w.time_us), w === view.winner ? "mark" : "data", `${w.size}: ${rounded(rate(w, w.time_us))} ${roof.y}`);
  }
  return [plot.node, note(`${roof.says} Pale dots are the default.`)];
}

function distributionPanel({ trials, winner, sorted }) {
  const bins = 48;
  const x = logScale(Math.min(sorted[0], winner.time_us), Math.max(sorted.at(-1), winner.default_time_us));
  const counts = new Array(bins).fill(0);
  for (const time of trials.time_us) ++counts[Math.floor(x.at(time) * bins)];
  const top = Math.max(5, Math.max(...counts) * 1.15);
  const plot = new Plot(x, "time (µs)", linearScale(0, top), "variants");
  const edge = (bin) => x.low * (x.high / x.low) ** (bin / bins);
  counts.forEach((count, bin) => {
    if (count > 0) plot.box(edge(bin), edge(bin + 0.9), 0, count, "data", `${count} from ${rounded(edge(bin))} µs`);
  });
  for (const [label, time, lift] of [["winner", winner.time_us, 0.97], ["default", winner.default_time_us, 0.91]]) {
    plot.line([[time, 0], [time, top]], "rule");
    const isLeft = x.at(time) < 0.7;
    plot.text(plot.x(time) + (isLeft ? 4 : -4), plot.y(top * lift), label, isLeft ? "start" : "end");
  }
  const median = (quantile(sorted, 0.5) / winner.time_us).toFixed(2);
  return [plot.node, note(`${rounded(sorted.length, 9)} correct variants. The median takes ${median}× the winner's time. Those dropped after one launch read a few µs high.`)];
}

function effectsPanel({ gpu, trials, sorted }) {
  const spreads = gpu.parameters.map((parameter) => {
    const groups = parameter.values.map(() => []);
    trials.variant.forEach((variant, i) => groups[parameter.of_variant[variant]].push(trials.time_us[i]));
    return groups.map(ascending);
  });
  const tops = ascending(spreads.flat().filter((times) => times.length > 0).map((times) => quantile(times, 0.75)));
  const y = logScale(sorted[0], tops.at(-1) ?? sorted[0]);
  const charts = gpu.parameters.map((parameter, p) => {
    const longest = parameter.values.reduce((most, value) => Math.max(most, value.length), 1);
    const plot = new Plot(bandScale(parameter.values, Math.max(2, Math.floor(26 / (longest + 1)))), "", y, "", 220, 140);
    spreads[p].forEach((times, v) => {
      if (times.length === 0) return;
      const tooltip = `${parameter.name}=${parameter.values[v]}: best ${rounded(times[0])} µs, median ${rounded(quantile(times, 0.5))} µs, of ${times.length}`;
      plot.box(v - 0.3, v + 0.3, quantile(times, 0.25), quantile(times, 0.75), "spread", tooltip);
      plot.dot(v, times[0], times[0] === sorted[0] ? "mark" : "data", tooltip);
    });
    return html("div", {}, html("h3", {}, parameter.name), plot.node);
  });
  return [...charts, note("Times in µs. A dot is the best variant with that value, and a box holds the middle half of them.")];
}

function heatPanel({ gpu, trials, sorted, x, y }) {
  if (!x || !y) return [note("The space has no parameters.")];
  // Neighbouring values share a cell where a parameter has very many.
  const axis = ({ values, of_variant }) => {
    const stride = Math.ceil(values.length / 48);
    const labels = values.filter((_, i) => i % stride === 0).map((value) => (stride > 1 ? `${value}…` : value));
    return { labels, of: (variant) => Math.floor(of_variant[variant] / stride) };
  };
  const [columns, rows] = [axis(x), axis(y)];
  const best = rows.labels.map(() => columns.labels.map(() => undefined));
  trials.variant.forEach((variant, i) => {
    const [row, column] = [best[rows.of(variant)], columns.of(variant)];
    if (row[column] === undefined || trials.time_us[i] < trials.time_us[row[column]]) row[column] = i;
  });
  const slowest = best.flat().reduce((most, i) => Math.max(most, trials.time_us[i] ?? 0), sorted[0] * 1.1);
  const cell = (i) => {
    if (i === undefined) return html("td", {});
    const time = trials.time_us[i];
    const lightness = 32 + 62 * Math.sqrt(Math.log(time / sorted[0]) / Math.log(slowest / sorted[0]));
    const style = `background: hsl(212 60% ${lightness.toFixed(0)}%); color: ${lightness < 56 ? "#fff" : "#111"}`;
    return html("td", { style, title: variantText(gpu, trials.variant[i]) }, rounded(time, 4));
  };
  const lines = best.map((row, r) => html("tr", {}, html("th", {}, rows.labels[r]), row.map(cell)));
  return [table(["", ...columns.labels], lines), note(`The best time in µs for each ${y.name} (rows) and ${x.name} (columns). Darker is faster; an empty cell has no correct trial.`)];
}

function progressPanel({ gpu, trials }) {
  const order = trials.seconds.map((_, i) => i).sort((a, b) => trials.seconds[a] - trials.seconds[b]);
  const steps = [];
  for (const i of order) {
    if (steps.length === 0 || trials.time_us[i] < trials.time_us[steps.at(-1)]) steps.push(i);
  }
  const when = (i) => Math.max(0.001, trials.seconds[i]);
  const last = order.at(-1);
  const y = logScale(trials.time_us[steps.at(-1)], trials.time_us[steps[0]]);
  const plot = new Plot(logScale(when(order[0]), when(last)), "seconds of tuning", y, "time (µs)");
  plot.line(steps.flatMap((i, s) => [[when(i), trials.time_us[i]], [when(steps[s + 1] ?? last), trials.time_us[i]]]));
  for (const i of steps.slice(-100)) plot.dot(when(i), trials.time_us[i], "data", variantText(gpu, trials.variant[i]));
  return [plot.node];
}

function historyPanel({ gpu, winner }) {
  const nights = gpu.nights.filter((night) => night.size === winner.size);
  if (nights.length === 0) return [note("No finished run is stored for this size.")];
  const times = ascending(nights.map((night) => night.time_us));
  const x = bandScale(nights.map((night) => night.finished.slice(0, 10)), 5);
  const plot = new Plot(x, "finished runs", logScale(times[0] / 1.03, times.at(-1) * 1.03), "time (µs)");
  plot.line(nights.map((night, i) => [i, night.time_us]));
  nights.forEach((night, i) => {
    const isNew = i > 0 && night.parameters !== nights[i - 1].parameters;
    plot.dot(i, night.time_us, isNew ? "mark" : "data", `${night.finished}: ${rounded(night.time_us, 4)} µs with ${night.parameters}`);
  });
  return [plot.node, note("The winner's time in each run. An orange dot is a change of winner.")];
}

function failuresPanel({ gpu }) {
  const shown = 50;
  if (gpu.failures.length === 0) return [note(gpu.variants > 0 ? `None of ${rounded(gpu.variants, 9)} variants failed.` : "No trials are stored.")];
  const causes = gpu.failures.slice(0, shown).map((failure) =>
    html("p", {}, html("b", {}, `${failure.variants} ${failure.status}: `), failure.cause, html("code", {}, failure.command)));
  return gpu.failures.length > shown ? [...causes, note(`And ${gpu.failures.length - shown} rarer causes; \`autotune export\` lists all.`)] : causes;
}

const panels = {
  winners: winnersPanel,
  map: mapPanel,
  why: whyPanel,
  roofline: rooflinePanel,
  distribution: needsTrials(distributionPanel),
  heat: needsTrials(heatPanel),
  effects: needsTrials(effectsPanel),
  progress: needsTrials(progressPanel),
  history: historyPanel,
  failures: failuresPanel,
};
