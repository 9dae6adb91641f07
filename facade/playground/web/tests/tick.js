// `npm run tick`: times the first minute of the page's battle in Chromium, and the same ticks natively.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { launch } from "./harness.js";

const { url, browser, scratch, replay, close } = await launch();
const page = await browser.newPage();
// Only the worker runs, since drawing without a GPU would take its core.
await page.goto(`${url}style.css`);
const { times, file } = await page.evaluate(async () => {
  const worker = new Worker("worker.js", { type: "module" });
  /** @type {(request: import("../src/protocol").Request) => Promise<import("../src/protocol").Reply>} */
  const ask = (request) =>
    new Promise((resolve, reject) => {
      worker.onmessage = ({ data }) => {
        if (data.kind === "crash" || data.reply?.error) reject(data.message ?? data.reply.error);
        else if (data.kind === "reply") resolve(data.reply);
      };
      worker.postMessage({ request, files: [] });
    });
  await ask({ kind: "start", scene: "battlefield", agents: 2000 });
  const { tick_times } = await ask({ kind: "frame", ticks: 1200, eye: [0, 999, 0], target: [0, 0, 0] });
  return { times: tick_times.sort((a, b) => a - b), file: (await ask({ kind: "replay" })).download };
});
await close();

writeFileSync(join(scratch, "replay.json"), file ?? "");
const native = replay(join(scratch, "replay.json"));
const at = (/** @type {number} */ share) => times[Math.round(share * (times.length - 1))];
const row = (/** @type {(number | undefined)[]} */ [median, p99, worst]) =>
  `median ${median?.toFixed(1)} ms, 99% ${p99?.toFixed(1)} ms, worst ${worst?.toFixed(1)} ms`;
console.log(
  `${native.agents} agents, ${times.length} ticks of 50 ms, both on one thread and ending on one hash`,
);
console.log(`Chromium: ${row([0.5, 0.99, 1].map(at))}`);
console.log(`native:   ${row([native.median_tick_ms, native.p99_tick_ms, native.worst_tick_ms])}`);
