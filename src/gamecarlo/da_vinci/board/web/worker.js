// One worker of the page's timing study. It grows trees on its own core, or on the GPU.
// The search itself is translated from Python, and arrives in the first message.

const MEMORY = 2 ** 29; // bytes for the trees on the GPU, unless it allows less
const SOFTWARE = /llvmpipe|lavapipe|swiftshader|basic render/i;
let engine, job, growTree, adapter, gpu, jobBuffer, latency;
const pipelines = {};
const paces = {};

// The trees of one search: either the given headers, or new ones with random seeds.
function forest({ headers, trees, simulations, sameSeed }) {
  const { COUNTER, STRIDE, BUDGET, HEADER_FIELDS } = engine.layout;
  const all = headers ? Int32Array.from(headers) : new Int32Array(trees * HEADER_FIELDS);
  for (let i = 0; !headers && i < trees; i++) {
    const at = i * HEADER_FIELDS;
    const copies = sameSeed && i > 0;
    all[at + COUNTER] = copies ? all[COUNTER] : Math.random() * 2 ** 31;
    all[at + STRIDE] = copies ? all[STRIDE] : (Math.random() * 2 ** 31) | 1;
    all[at + BUDGET] = Math.floor(simulations / trees) + (i < simulations % trees);
  }
  const most = all[BUDGET];
  const capacity = Math.min(2 + most, engine.mostNodes);
  return { headers: all, trees: all.length / HEADER_FIELDS, most, capacity };
}

function addCounts(total, counts) {
  for (let at = 0; at < counts.length; at += total.length) {
    for (let i = 0; i < total.length; i++) total[i] += counts[at + i];
  }
  return total;
}

function bufferWith(data) {
  const usage = GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_DST;
  const buffer = gpu.createBuffer({ size: data.byteLength, usage });
  gpu.queue.writeBuffer(buffer, 0, data);
  return buffer;
}

// Keeps each launch short by timing the last, as the package's pacing.py does. `pace`
// holds what earlier searches of the same kind have learned.
async function paced(launch, trees, simulations, pace) {
  const [target, longest, firstTrees, mostGrowth] = engine.pacing;
  const seconds = async (...range) => {
    const started = performance.now();
    await launch(...range);
    return Math.max(performance.now() - started, 0.1) / 1000;
  };
  latency ??= Math.min(await seconds(0, 1, 0), await seconds(0, 1, 0));
  const allowed = Math.min(Math.max(target, 4 * latency), longest);
  const least = Math.min(trees, firstTrees);
  let work = Math.max(least, ...[...pace].map(([known, x]) => (known <= trees ? x : 0)));
  for (let left = simulations; left > 0; ) {
    const limit = Math.max(1, Math.min(Math.floor(work / trees), left));
    for (let first = 0; first < trees; ) {
      const some = Math.max(1, Math.min(Math.floor(work / limit), trees - first));
      const room = allowed / (await seconds(first, some, limit));
      work = Math.max(some * limit * Math.min(room, mostGrowth), room < 1 ? least : work);
      pace.set(trees, work);
      first += some;
    }
    left -= limit;
  }
}

const tasks = {
  start(given) {
    engine = given;
    job = Int32Array.from(engine.job);
    growTree = new Function(engine.javascript)();
  },

  cpu(search) {
    const { HEADER_FIELDS, NODE_FIELDS } = engine.layout;
    const { headers, trees, capacity } = forest(search);
    const nodes = new Int32Array(capacity * NODE_FIELDS);
    const counts = new Int32Array(2 * engine.rows);
    const total = Array(counts.length).fill(0);
    for (let i = 0; i < trees; i++) {
      growTree({ job, headers: headers.subarray(i * HEADER_FIELDS), nodes, counts });
      addCounts(total, counts);
    }
    return total;
  },

  async findGpu() {
    if (!self.isSecureContext) throw new Error("WebGPU needs a page that came by https");
    if (!navigator.gpu) throw new Error("this browser does not offer WebGPU");
    adapter = await navigator.gpu.requestAdapter({ powerPreference: "high-performance" });
    if (!adapter) throw new Error("this browser has WebGPU, but finds no GPU that it trusts");
    const { vendor, architecture, description, isFallbackAdapter } = adapter.info;
    const name = description || `${vendor} ${architecture}`.trim() || "an unnamed GPU";
    const { maxBufferSize, maxStorageBufferBindingSize } = adapter.limits;
    const memory = Math.min(MEMORY, maxBufferSize, maxStorageBufferBindingSize);
    const limits = { maxBufferSize: memory, maxStorageBufferBindingSize: memory };
    gpu = await adapter.requestDevice({ requiredLimits: limits });
    jobBuffer = bufferWith(job);
    const fallback = isFallbackAdapter || adapter.isFallbackAdapter;
    return { name, memory, imitation: Boolean(fallback) || SOFTWARE.test(name) };
  },

  latency: () => latency,

  async compile(shader) {
    const module = gpu.createShaderModule({ code: engine.wgsl[shader] });
    pipelines[shader] ??= await gpu.createComputePipelineAsync({
      layout: "auto",
      compute: { module, entryPoint: "main" },
    });
  },

  async gpu(search) {
    const { headers, trees, most, capacity } = forest(search);
    const { STORAGE, COPY_SRC, COPY_DST, MAP_READ } = GPUBufferUsage;
    const pipeline = pipelines[search.shader];
    const size = 8 * trees * engine.rows;
    gpu.pushErrorScope("validation");
    gpu.pushErrorScope("out-of-memory");
    const own = [
      bufferWith(new Int32Array(5)),
      bufferWith(headers),
      gpu.createBuffer({ size: 4 * trees * capacity * engine.layout.NODE_FIELDS, usage: STORAGE }),
      gpu.createBuffer({ size, usage: STORAGE | COPY_SRC }),
      gpu.createBuffer({ size, usage: COPY_DST | MAP_READ }),
    ];
    const [launch, headersBuffer, nodes, counts, copy] = own;
    const bindings = gpu.createBindGroup({
      layout: pipeline.getBindGroupLayout(0),
      entries: [launch, jobBuffer, headersBuffer, nodes, counts].map((buffer, binding) => ({
        binding,
        resource: { buffer },
      })),
    });
    const submit = (record) => {
      const commands = gpu.createCommandEncoder();
      record(commands);
      gpu.queue.submit([commands.finish()]);
      return gpu.queue.onSubmittedWorkDone();
    };
    const grow = (first, some, limit) => {
      gpu.queue.writeBuffer(launch, 0, Int32Array.of(first, some, limit, capacity, engine.rows));
      return submit((commands) => {
        const pass = commands.beginComputePass();
        pass.setPipeline(pipeline);
        pass.setBindGroup(0, bindings);
        pass.dispatchWorkgroups(Math.ceil(some / engine.lanes));
        pass.end();
      });
    };
    try {
      const errors = await Promise.all([gpu.popErrorScope(), gpu.popErrorScope()]);
      for (const error of errors) if (error) throw new Error(error.message);
      const kind = [search.shader, search.sameSeed];
      paces[kind] ??= new Map();
      await paced(grow, trees, most, paces[kind]);
      submit((commands) => commands.copyBufferToBuffer(counts, 0, copy, 0, size));
      await copy.mapAsync(GPUMapMode.READ);
      return addCounts(Array(2 * engine.rows).fill(0), new Int32Array(copy.getMappedRange()));
    } finally {
      for (const buffer of own) buffer.destroy();
    }
  },
};

self.onmessage = async ({ data: [task, argument] }) => {
  try {
    postMessage({ result: await tasks[task](argument) });
  } catch (error) {
    postMessage({ error: error.message });
  }
};
