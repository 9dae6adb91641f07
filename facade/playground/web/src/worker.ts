// Runs one scene's WebAssembly, so that long work never holds the page up.

import init, { Playground } from "../generated/playground.js";
import type { FromWorker, Reply, ToWorker } from "./protocol";

const post = (message: FromWorker, transfer: Transferable[] = []) => postMessage(message, { transfer });
let lastReport = 0;
let panic = "";

Object.assign(globalThis, {
  reportProgress(work: string, share: number) {
    if (share > 0 && performance.now() - lastReport < 50) return;
    lastReport = performance.now();
    post({ kind: "progress", work, share });
  },
  reportPanic(message: string) {
    panic = message;
  },
});

const ready = init({ module_or_path: "playground_bg.wasm" }).then(() => new Playground());

addEventListener("message", async ({ data }: MessageEvent<ToWorker>) => {
  try {
    const playground = await ready;
    for (const file of data.files) playground.add_file(file.name, new Uint8Array(await file.arrayBuffer()));
    const reply: Reply = JSON.parse(playground.answer(JSON.stringify(data.request)));
    reply.floats = playground.take_floats();
    reply.indices = playground.take_indices();
    post({ kind: "reply", reply }, [reply.floats.buffer, reply.indices.buffer]);
  } catch (error) {
    // A failed allocation traps without a panic.
    const cause =
      error instanceof WebAssembly.RuntimeError ? "it needs more memory than a page can have" : error;
    post({ kind: "crash", message: `The scene stopped: ${panic || cause}` });
  }
});
