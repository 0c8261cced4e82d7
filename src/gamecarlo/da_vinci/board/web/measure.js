// The timing study of chapter 9, on the reader's own computer. All the searching is
// done by workers, in worker.js. This part plans the timings, draws them and saves them.

// Each chart's experiment, its device or null for both, its title, and its logarithmic axes.
const PANELS = [
  ["budget", null, "Seconds, by the size of the search", "xy"],
  ["threads", "cpu", "CPU: simulations a second", ""],
  ["weak", "cpu", "CPU: seconds, with equal work each", ""],
  ["threads", "gpu", "GPU: simulations a second, few lanes", ""],
  ["warps", "gpu", "GPU: simulations a second, many warps", "xy"],
  ["warps", "gpu", "GPU: speed relative to plain", "x"],
  ["weak", "gpu", "GPU: seconds, with equal work each", "x"],
];
const COLOURS = [BLUE, RED, GREEN, PURPLE, "#b08500"];
const DASHES = ["none", "7 3", "2 3", "9 3 2 3", "4 4"];
const meanOf = (values) => values.reduce((a, b) => a + b) / values.length;
const rateOf = (timing) => timing.simulations / meanOf(timing.seconds);
const now = () => performance.now() / 1000;

class Stopped extends Error {}

// Workers that answer one question at a time, and can all be ended at once.
class Workers {
  constructor(study) {
    this.study = study;
    this.url = URL.createObjectURL(new Blob([study.worker], { type: "text/javascript" }));
    this.all = [];
    this.stopped = new Promise((_, reject) => {
      this.reject = reject;
    });
    this.stopped.catch(() => {});
  }

  // Returns a function that gives the new worker a task, and waits for its result.
  async start() {
    await Promise.race([this.stopped, null]);
    const worker = new Worker(this.url);
    this.all.push(worker);
    const ask = (task, argument) => {
      const answer = new Promise((resolve, reject) => {
        worker.onmessage = ({ data }) =>
          "error" in data ? reject(new Error(data.error)) : resolve(data.result);
        worker.onerror = () => reject(new Error("the browser would not run a worker"));
        worker.postMessage([task, argument]);
      });
      return Promise.race([this.stopped, answer]);
    };
    await ask("start", this.study.engine);
    return ask;
  }

  stop() {
    this.reject(new Stopped());
    for (const worker of this.all) worker.terminate();
    URL.revokeObjectURL(this.url);
  }
}

function requireCounts(study, counts, who) {
  if (study.check.counts.some((n, i) => n !== counts[i])) {
    throw new Error(`${who} gave different counts from Python`);
  }
}

// Returns a function that runs one search on some of the CPU's cores.
async function prepareCpu(study, workers, threads) {
  const pool = await Promise.all(Array.from({ length: threads }, () => workers.start()));
  const check = async (ask) => {
    // Several times, which also lets the browser compile the search before it is timed.
    for (let i = 0; i < 8; i++) requireCounts(study, await ask("cpu", study.check), "the CPU");
  };
  await Promise.all(pool.map(check));
  return (_, [threads, wanted, simulations]) => {
    const trees = Math.min(wanted, simulations);
    const used = pool.slice(0, Math.min(threads, trees));
    const upTo = (i) => Math.floor((i * trees) / used.length);
    const budget = (i) => Math.floor((upTo(i) * simulations) / trees);
    const share = (i) => ({ trees: upTo(i + 1) - upTo(i), simulations: budget(i + 1) - budget(i) });
    return Promise.all(used.map((ask, i) => ask("cpu", share(i))));
  };
}

// The same for the GPU, once each of its programs has been compiled and checked.
async function prepareGpu(study, ask, say) {
  const shaders = Object.keys(study.engine.wgsl);
  for (const [i, shader] of shaders.entries()) {
    say(`Compiling and checking the GPU's program ${i + 1} of ${shaders.length}…`);
    await ask("compile", shader);
    requireCounts(study, await ask("gpu", { ...study.check, shader }), "it");
  }
  return (variant, [, trees, simulations]) =>
    ask("gpu", { trees: Math.min(trees, simulations), simulations, ...study.variants[variant] });
}

// Times one series by the rule of the package's experiments.py. The points take turns.
async function timeSeries(study, series, search, seconds, timings, changed) {
  const { experiment, device, variant } = series;
  const [fewestRuns, runs] = study.runs;
  const end = now() + seconds;
  const measure = async (point, timing) => {
    const started = now();
    await search(variant, point);
    timing.seconds.push(Math.max(now() - started, 1e-4)); // the clock is no finer
    if (!timings.includes(timing)) timings.push(timing);
    await changed();
  };
  if (device === "gpu") await search(variant, series.points[0]); // to learn the pace
  const done = [];
  let spent = 0;
  let cost = 0;
  for (const point of series.points) {
    const [threads, , simulations] = point;
    if (fewestRuns * (spent + cost * simulations) > seconds && done.length >= series.least) break;
    const timing = { experiment, device, variant, threads, simulations, seconds: [] };
    await measure(point, timing);
    done.push([point, timing]);
    spent += timing.seconds[0];
    cost = timing.seconds[0] / simulations;
  }
  for (let run = 1; run < runs && now() + spent < end + 0.1 * seconds; run++) {
    for (const [point, timing] of done) await measure(point, timing);
  }
}

// Runs the whole study, filling in `run` as it goes.
async function runStudy(study, workers, run, allowImitation, say, changed) {
  const plan = [...study.cpuPlans[Math.min(run.cores, study.cpuPlans.length) - 1]];
  const threads = Math.max(...plan.flatMap((series) => series.points.map(([n]) => n)));
  say("Checking the CPU's counts…");
  const searches = { cpu: await prepareCpu(study, workers, threads) };
  run.notes.push("The CPU gives exactly the counts that Python gives.");
  try {
    const ask = await workers.start();
    run.gpu = await ask("findGpu");
    if (run.gpu.imitation && !allowImitation) {
      throw new Error(`this browser has only ${run.gpu.name}, which imitates a GPU on the CPU`);
    }
    searches.gpu = await prepareGpu(study, ask, say);
    const { NODE_FIELDS } = study.engine.layout;
    const fits = ([, trees, simulations]) =>
      4 * NODE_FIELDS * Math.min(simulations + 2 * trees, trees * study.engine.mostNodes) <=
      run.gpu.memory;
    plan.push(...study.gpuPlan.map((one) => ({ ...one, points: one.points.filter(fits) })));
    run.notes.push(`So does ${run.gpu.name}.`);
    const wait = Math.round(1000 * (await ask("latency")));
    if (wait > 20) run.notes.push(`Each launch costs ${wait} ms here, which blurs the small searches.`);
    if (run.gpu.imitation) run.notes.push("It is software, and its times will not be saved.");
  } catch (error) {
    if (error instanceof Stopped) throw error;
    run.notes.push(`No GPU is measured, because ${error.message}.`);
  }
  const end = now() + study.seconds;
  for (const [i, series] of plan.entries()) {
    say(`Timing series ${i + 1} of ${plan.length}. Leave this tab in front.`, i / plan.length);
    const share = series.share / plan.slice(i).reduce((sum, later) => sum + later.share, 0);
    const seconds = share * (end - now());
    await timeSeries(study, series, searches[series.device], seconds, run.timings, changed);
  }
}

function summary({ timings, gpu }) {
  const best = (chosen) => Math.max(0, ...timings.filter(chosen).map(rateOf));
  const rounded = (x) => count(Number(x.toPrecision(2)));
  const strong = (t) => t.device === "cpu" && t.experiment === "threads";
  const one = best((t) => strong(t) && t.threads === 1);
  const all = best(strong);
  const lanes = best((t) => t.device === "gpu" && t.variant !== "same seed");
  const cpu = `One core runs ${rounded(one)} simulations a second, and all of them ${rounded(all)}.`;
  const name = gpu?.imitation ? "The imitation of a GPU" : "The GPU";
  const ratio = `${name} reaches ${rounded(lanes)}, or ${rounded(lanes / one)} times one core.`;
  return lanes ? `${cpu} ${ratio}` : cpu;
}

// What `search.studies` reads. An imitation is never recorded as a GPU.
function recordOf(study, { timings, gpu, cores }) {
  const kept = timings.filter((timing) => timing.device === "cpu" || !gpu.imitation);
  const system = navigator.userAgentData?.platform || navigator.platform;
  return {
    ...study.record,
    cpu: `A browser, ${cores} cores, ${system}`,
    cores,
    gpu: kept.some((timing) => timing.device === "gpu") ? gpu.name : null,
    software: `JavaScript and WebGPU in ${navigator.userAgent}`,
    timings: kept,
  };
}

// An axis for these values, which is logarithmic or else starts at zero.
function scaleFor(values, logarithmic) {
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const label = (v) =>
    v >= 1000 ? v.toLocaleString("en-US", { notation: "compact" }) : String(v).replace(/^0\./, ".");
  if (!logarithmic) {
    const range = [0, 1.05 * high];
    const ticks = roundTicks(range).filter(([v]) => v % 1 === 0 || !values.every(Number.isInteger));
    return { to: (v) => v, range, ticks: ticks.map(([v]) => [v, label(v)]) };
  }
  const range = [Math.floor(Math.log10(low)), Math.ceil(Math.log10(high) + 1e-9 * (low === high))];
  const step = Math.ceil((range[1] - range[0]) / 5);
  const ticks = [];
  for (let e = range[0]; e <= range[1]; e += step) ticks.push([e, label(Number(`1e${e}`))]);
  return { to: Math.log10, range, ticks };
}

function drawPanel(parent, [experiment, device, title, log], { timings, gpu }) {
  const all = timings.filter((t) => t.experiment === experiment && (device ?? t.device) === t.device);
  const relative = title.includes("relative");
  const plainOf = ({ threads }) => all.find((t) => t.variant === "plain" && t.threads === threads);
  const mine = relative ? all.filter(plainOf) : all;
  parent.replaceChildren();
  parent.hidden = !mine.length;
  if (!mine.length) return;
  const xlabel = experiment === "budget" ? "simulations" : "threads";
  const honest = (text) => (gpu?.imitation ? text.replace("GPU", "Software") : text);
  const measured = (t) => (title.includes("simulations a second") ? rateOf(t) : meanOf(t.seconds));
  const height = (t) => (relative ? rateOf(t) / rateOf(plainOf(t)) : measured(t));
  const across = scaleFor(mine.map((t) => t[xlabel]), log.includes("x"));
  const up = scaleFor(mine.map(height), log.includes("y"));
  const { svg, x, y } = axes(parent, {
    height: 200,
    title: honest(title),
    xlabel,
    xRange: across.range,
    yRange: up.range,
    xTicks: across.ticks,
    yTicks: up.ticks,
  });
  const nameOf = (t) => (device ? t.variant : honest(t.device.toUpperCase()));
  const names = [...new Set(mine.map(nameOf))];
  const key = add(parent, "div", { class: "gamecarlo-row" });
  names.forEach((name, i) => {
    const points = mine
      .filter((t) => nameOf(t) === name)
      .map((t) => [x(across.to(t[xlabel])), y(up.to(height(t)))]);
    const style = { stroke: COLOURS[i], "stroke-width": 2, "stroke-dasharray": DASHES[i] };
    add(svg, "polyline", { points: points.join(" "), fill: "none", ...style });
    for (const [cx, cy] of points) add(svg, "circle", { cx, cy, r: 2.5, fill: COLOURS[i] });
    if (names.length > 1) addKey(key, name, style);
  });
}

defineWidget("gamecarlo-measure", (widget, [{ study: compressed }]) => {
  const row = add(widget, "div", { class: "gamecarlo-row" });
  const button = (name) => add(row, "button", { type: "button", ...OWN_KEYS }, name);
  const [start, stop, save] = ["Measure this computer", "Stop", "Save the record"].map(button);
  const bar = add(widget, "progress", { "aria-label": "Progress", hidden: "" });
  const status = add(widget, "div", { role: "status" });
  const notes = add(widget, "p");
  const offer = add(widget, "label", { class: "gamecarlo-option", hidden: "" });
  const imitate = add(offer, "input", { type: "checkbox", ...OWN_KEYS });
  offer.append("Run the GPU's programs on that imitation next time");
  const grid = add(widget, "div", { class: "gamecarlo-panels" });
  const panels = PANELS.map(() => add(grid, "div", { hidden: "" }));
  let study, workers, run;
  let drawn = 0;

  const draw = () => {
    offer.hidden = !run.gpu?.imitation;
    for (const [i, panel] of PANELS.entries()) drawPanel(panels[i], panel, run);
  };
  // Drawing would disturb a timing, so draw seldom, and wait for the browser to paint.
  const changed = async () => {
    if (now() < drawn + 0.5) return;
    draw();
    await new Promise((resolve) => setTimeout(resolve, 40));
    drawn = now();
  };
  const say = (text, done = 0) => {
    status.textContent = text;
    bar.value = done;
    notes.textContent = run.notes.join(" ");
  };
  const setRunning = (running) => {
    start.disabled = running;
    stop.disabled = bar.hidden = !running;
    save.disabled = running || !run?.timings.length;
  };

  start.onclick = async () => {
    run = { cores: navigator.hardwareConcurrency || 2, timings: [], notes: [] };
    start.disabled = true;
    draw();
    try {
      const bytes = Uint8Array.from(atob(compressed), (letter) => letter.charCodeAt(0));
      const text = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
      study = await new Response(text).json();
      workers = new Workers(study);
      setRunning(true);
      await runStudy(study, workers, run, imitate.checked, say, changed);
      say(`Finished. ${summary(run)}`);
    } catch (error) {
      say(error instanceof Stopped ? "Stopped." : `The study failed: ${error.message}.`);
    }
    workers?.stop();
    draw();
    setRunning(false);
  };
  stop.onclick = () => workers.stop();
  save.onclick = () => {
    const text = JSON.stringify(recordOf(study, run));
    const href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
    Object.assign(document.createElement("a"), { href, download: "study-browser.json" }).click();
  };
  new ResizeObserver(() => run && requestAnimationFrame(draw)).observe(row);
  status.textContent = "This takes about a minute. Nothing leaves your computer.";
  setRunning(false);
});
