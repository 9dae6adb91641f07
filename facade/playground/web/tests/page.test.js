// Drives the page in headless Chromium, as `cargo xtask play` serves it.

import assert from "node:assert/strict";
import { readFileSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { launch, root } from "./harness.js";

/** @typedef {import("playwright-core").Page} Page */

const { url, browser, scratch, replay, close } = await launch();
after(close);

/** Cuts each mesh short. Every shader still runs, but without a GPU whole frames take most of the time. */
function drawLess() {
  const { drawElements, drawElementsInstanced } = WebGL2RenderingContext.prototype;
  WebGL2RenderingContext.prototype.drawElements = function (mode, count, type, offset) {
    drawElements.call(this, mode, Math.min(count, 6), type, offset);
  };
  WebGL2RenderingContext.prototype.drawElementsInstanced = function (mode, count, type, offset, copies) {
    drawElementsInstanced.call(this, mode, count, type, offset, Math.min(copies, 1));
  };
}

/**
 * Opens the page on a scene, and fails if it logs an error or asks another host.
 * @param {string} name
 * @param {string} scene
 * @param {(page: Page) => Promise<void>} steps
 */
function onPage(name, scene, steps) {
  test(name, async () => {
    const page = await browser.newPage({ viewport: { width: 900, height: 560 }, deviceScaleFactor: 0.5 });
    await page.addInitScript(drawLess);
    page.setDefaultTimeout(120_000);
    /** @type {string[]} */
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    page.on("request", (request) => request.url().includes(url.slice(0, -1)) || faults.push(request.url()));
    try {
      await page.goto(`${url}?agents=300&scene=${scene}`);
      await steps(page);
    } finally {
      await page.close();
    }
    assert.deepEqual(faults, []);
  });
}

/** @type {(page: Page, name: string) => import("playwright-core").Locator} */
const fact = (page, name) => page.locator(`#facts dt:text-is("${name}") + dd`);

/** @type {(page: Page, name: string, value: RegExp) => Promise<void>} */
const waitFor = (page, name, value) => fact(page, name).filter({ hasText: value }).waitFor();

/** @type {(text: string) => RegExp} */
const anythingBut = (text) => new RegExp(`^(?!${text}$)`);

/** @type {(page: Page, name: string) => Promise<void>} */
const press = (page, name) => page.getByRole("button", { name, exact: true }).click();

/** @type {(page: Page, from: [number, number], to: [number, number]) => Promise<void>} */
async function drag(page, from, to) {
  await page.mouse.move(...from);
  await page.mouse.down();
  await page.mouse.move(...to, { steps: 2 });
  await page.mouse.up();
}

/** @type {(page: Page, files: Record<string, string>) => Promise<void>} */
function drop(page, files) {
  return page.evaluate((files) => {
    const dataTransfer = new DataTransfer();
    for (const [name, text] of Object.entries(files)) dataTransfer.items.add(new File([text], name));
    dispatchEvent(new DragEvent("drop", { dataTransfer }));
  }, files);
}

/** @type {(page: Page, seconds: number) => Promise<void>} */
async function playUntil(page, seconds) {
  await page.keyboard.press("Space");
  await page.waitForFunction(
    (end) => Number.parseFloat(document.getElementById("time")?.textContent ?? "") > end,
    seconds,
  );
  await page.keyboard.press("Space");
}

/** @type {(page: Page, tick: number) => Promise<string>} */
async function hashAt(page, tick) {
  await page.locator("#timeline").fill(String(tick));
  await page.locator("#time", { hasText: `${(tick / 20).toFixed(2)} s` }).waitFor();
  return fact(page, "State hash").innerText();
}

/** Checks that the native build ends a downloaded replay on the hash that the page shows. @param {Page} page */
async function replayNatively(page) {
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Download replay")]);
  const report = replay(await download.path());
  await waitFor(page, "State hash", new RegExp(report.state_hash));
  return JSON.parse(readFileSync(await download.path(), "utf8"));
}

test("the server has the page on loopback, and nothing else", async () => {
  assert.equal(new URL(url).hostname, "127.0.0.1");
  assert.equal((await fetch(`${url}playground_bg.wasm`)).headers.get("content-type"), "application/wasm");
  for (const path of ["package.json", "src/main.ts", "..%2fCargo.toml"]) {
    assert.equal((await fetch(url + path)).status, 404);
  }
});

onPage(
  "a battle is commanded, rewound, and replayed natively to the same hash",
  "battlefield",
  async (page) => {
    await waitFor(page, "Agents", /^300$/);
    await page.keyboard.press("Space");
    await drag(page, [890, 490], [2, 50]);
    await waitFor(page, "Selected", /^[1-9]/);
    await page.mouse.click(560, 300, { button: "right" });
    for (const [key, x] of Object.entries({ 3: 420, 4: 460, 5: 500, 6: 560 })) {
      await page.keyboard.press(key);
      await drag(page, [x, 380], [x + 20, 400]);
    }
    await playUntil(page, 2);
    const [late, early] = [await hashAt(page, 37), await hashAt(page, 12)];
    assert.notEqual(early, late);
    assert.equal(await hashAt(page, 37), late);

    // A command in the past starts another future.
    await hashAt(page, 22);
    await page.keyboard.press("3");
    await page.mouse.click(450, 330);
    await playUntil(page, 2);
    assert.notEqual(await hashAt(page, 37), late);
    const { commands } = await replayNatively(page);
    const kinds = new Set(commands.flatMap((/** @type {[number, object]} */ it) => Object.keys(it[1])));
    assert.deepEqual([...kinds].sort(), ["barrage", "burn", "dig", "level", "send", "shell"]);
  },
);

onPage("the level, the tile map and the queries answer the mouse", "level", async (page) => {
  await waitFor(page, "Route", / m$/);
  const floors = await fact(page, "Floors").innerText();
  await press(page, "Crate");
  await page.mouse.click(470, 380);
  await waitFor(page, "Floors", anythingBut(floors));
  await page.mouse.move(470, 381);
  await page.getByText("Closed: under a crate.").waitFor();

  await press(page, "Tile map");
  await waitFor(page, "Steps to go", /^[1-9]/);
  await page.keyboard.press("Space");
  const hash = await fact(page, "State hash").innerText();
  await press(page, "Wall");
  await page.mouse.click(450, 330);
  await waitFor(page, "State hash", anythingBut(hash));

  await press(page, "Queries");
  await waitFor(page, "In the circle", /^[1-9]/);
  await page.keyboard.press("Space");
  await drag(page, [368, 213], [286, 213]);
  await waitFor(page, "In the circle", /^[0-2]$/);
});

onPage("dropped files are asked about, shown as text, and harmless if bad", "level", async (page) => {
  await waitFor(page, "Route", / m$/);
  const floors = await fact(page, "Floors").innerText();
  await drop(page, { "<img src=x>.obj": "v 0 0 0\nf 1 2 3\n" });
  await page.getByRole("alert").getByText("<img src=x>.obj: line 2").waitFor();
  const huge = join(scratch, "huge.tif");
  writeFileSync(huge, "");
  truncateSync(huge, 2 ** 30);
  await page.locator("#files").setInputFiles(huge);
  await page.getByRole("alert").getByText("huge.tif has 1024 MiB").waitFor();
  await page.mouse.click(470, 380);
  await waitFor(page, "Route", /other end/);
  assert.equal(await fact(page, "Floors").innerText(), floors);

  const rows = Array.from({ length: 9 }, (_, row) =>
    Array.from({ length: 17 }, (_, at) => (row * at) % 3).join(" "),
  );
  await drop(page, {
    "hills.asc": `ncols 17\nnrows 9\nxllcorner 0\nyllcorner 0\ncellsize 10\n${rows.join("\n")}\n`,
  });
  await press(page, "Open");
  await waitFor(page, "Agents", /^[1-9]/);
  await page.keyboard.press("Space");
  assert.ok((await replayNatively(page)).setup.land);

  await drop(page, { "slab.obj": "v 0 0 0\nv 0 0 9\nv 9 0 9\nv 9 0 0\nf 1 2 3 4\n" });
  await press(page, "Open");
  await waitFor(page, "Route", / m$/);

  const read = (/** @type {string} */ name) =>
    readFileSync(join(root, "fixtures/saves/tilemap-z", name), "utf8");
  await drop(page, {
    "ford.tmx": read("ford.tmx").replace('"Walls"', '"&lt;b>Walls"'),
    "ford.tsx": read("ford.tsx"),
  });
  await page.getByLabel("<b>Walls").check();
  await page.getByLabel("Classes that block").fill("<i>");
  await press(page, "Open");
  await page.getByRole("alert").getByText("has the class `<i>`").waitFor();
  assert.ok(await page.getByLabel("<b>Walls").isChecked());
  await page.getByLabel("Classes that block").clear();
  await press(page, "Open");
  await waitFor(page, "Map", /\d/);
});

test("a browser without WebGL is told so", async () => {
  const page = await browser.newPage();
  await page.addInitScript(() => Object.assign(HTMLCanvasElement.prototype, { getContext: () => null }));
  await page.goto(url);
  await page.getByRole("alert").getByText("needs WebGL").waitFor();
  await page.close();
});
