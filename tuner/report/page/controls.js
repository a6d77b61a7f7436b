// The choices live in the address, after the #, so that a view can be bookmarked or sent on.
"use strict";

const dataOf = (id) => JSON.parse(document.getElementById(id).textContent);
const spaces = dataOf("spaces");
const choices = () => new URLSearchParams(location.hash.slice(1));

function choose(changes) {
  location.hash = new URLSearchParams({ ...Object.fromEntries(choices()), ...changes });
}

/** Fills a menu, and returns the item that the address names, or else `fallback`. */
function pick(id, items, nameOf, fallback = items[0]) {
  const chosen = items.find((item) => nameOf(item) === choices().get(id)) ?? fallback;
  const menu = document.getElementById(id);
  menu.replaceChildren(...items.map((item) => new Option(nameOf(item), nameOf(item), item === chosen, item === chosen)));
  menu.disabled = items.length < 2;
  menu.onchange = () => choose({ [id]: menu.value });
  return chosen;
}

function show() {
  const byName = (item) => item.name;
  const space = pick("space", spaces, byName);
  const gpu = pick("gpu", space.gpus, byName);
  if (!gpu.trials) Object.assign(gpu, dataOf(gpu.trials_id));
  const winner = pick("size", gpu.winners, (item) => item.size, gpu.winners.at(-1));
  const x = pick("x", gpu.parameters, byName);
  const y = pick("y", gpu.parameters, byName, gpu.parameters.find((parameter) => parameter !== x) ?? x);
  const trials = gpu.trials.find((group) => group.size === winner.size);
  const view = { space, gpu, winner, x, y, trials, sorted: trials && ascending(trials.time_us), choose };
  for (const [id, panel] of Object.entries(panels)) document.getElementById(id).replaceChildren(...panel(view));
}

addEventListener("hashchange", show);
show();
