// Starts `cargo xtask play` and a headless Chromium.
// CHROMIUM names the browser if it is not on the path. XTASK names a built xtask to use, and the page
// is then its quick build.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

export const root = fileURLToPath(new URL("../../../..", import.meta.url));
const { XTASK, CHROMIUM } = process.env;
const [program, first] = XTASK ? [XTASK, []] : ["cargo", ["xtask"]];

export async function launch() {
  const line = [...first, "play", "--port", "0", ...(XTASK ? ["--quick"] : [])];
  const server = spawn(program, line, { cwd: root, stdio: ["ignore", "pipe", "inherit"] });
  const scratch = mkdtempSync(join(tmpdir(), "playground-"));
  process.on("exit", () => {
    server.kill();
    rmSync(scratch, { recursive: true });
  });
  const [said] = await Promise.race([once(server.stdout, "data"), once(server, "exit")]);
  const url = String(said).match(/http:\S+/)?.[0];
  if (!url) throw new Error("the server did not start");
  const browser = await chromium.launch({
    executablePath: CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
    args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"],
  });
  return {
    url,
    browser,
    scratch,
    /** The report of a replay that is played natively, on one thread. @param {string} file */
    replay(file) {
      const line = [...first, "demo", "--json", "--no-pictures", "--replay", file];
      const env = { ...process.env, RAYON_NUM_THREADS: "1" };
      return JSON.parse(execFileSync(program, line, { cwd: root, env, encoding: "utf8" }));
    },
    async close() {
      server.kill();
      await browser.close();
    },
  };
}
