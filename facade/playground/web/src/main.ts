// The page: tabs, keys, the clock and the loop that draws.

import * as THREE from "three";
import { receiveFiles } from "./drop";
import { Engine } from "./engine";
import { followPointer } from "./pointer";
import type { Request, SceneName } from "./protocol";
import { SCENES } from "./scenes";
import {
  askVisitor,
  control,
  element,
  setQuestion,
  showError,
  showFacts,
  showNote,
  showProgress,
  toggle,
} from "./ui";
import { TICKS_A_SECOND, World } from "./world";

const canvas = element<HTMLCanvasElement>("canvas");
const timeline = element<HTMLInputElement>("timeline");
const worlds = new Map<SceneName, World>();
const starting = new Set<SceneName>();
const heldKeys = new Set<string>();
const address = new URLSearchParams(location.search);
let tab =
  (["level", "tiles", "queries"] as SceneName[]).find((it) => it === address.get("scene")) ?? "battlefield";
let isScrubbing = false;
let isOpening = false;

const current = () => worlds.get(tab);

/** Builds a scene in a worker of its own, so that a failure leaves the others as they were. */
async function build(request: Request, files: File[] = []): Promise<World | undefined> {
  const engine = new Engine();
  showProgress(engine, { work: "Loading", share: 0 });
  let reply = await engine.ask(request, files);
  // Answers that do not work stay in the dialog, to be mended.
  for (let hasAsked = false; reply.question || (hasAsked && reply.error); hasAsked = true) {
    if (reply.question) setQuestion(reply.question);
    const choices = await askVisitor(reply.error ?? "");
    if (!choices) return void engine.stop();
    reply = await engine.ask({ kind: "open", choices });
  }
  if (!reply.view || reply.error) {
    engine.stop();
    showError(reply.error ?? "");
    return undefined;
  }
  return new World(engine, reply, reply.view, canvas);
}

function adopt(world: World) {
  worlds.get(world.name)?.close();
  worlds.set(world.name, world);
  world.onNews = showState;
}

async function start(scene: SceneName) {
  if (worlds.has(scene) || starting.has(scene)) return;
  starting.add(scene);
  const agents = Number(address.get("agents")) || undefined;
  const world = await build({ kind: "start", scene, agents }).finally(() => starting.delete(scene));
  // A dropped file may have come first.
  if (worlds.has(scene)) world?.close();
  else if (world) adopt(world);
  showTab();
}

async function open(files: File[]) {
  // There is one dialog.
  if (isOpening) return showNote("The last files are still being opened.");
  isOpening = true;
  showError("");
  const world = await build({ kind: "open" }, files).finally(() => {
    isOpening = false;
  });
  if (!world) return;
  adopt(world);
  tab = world.name;
  showTab();
}

function switchTo(scene: SceneName) {
  tab = scene;
  showNote("");
  showTab();
  start(scene).catch(showError);
}

function showTab() {
  const [world, kind] = [current(), SCENES[tab]];
  const names = (Object.keys(SCENES) as SceneName[]).filter((name) => name !== "roads" || worlds.has(name));
  element("tabs").replaceChildren(
    ...names.map((name) => toggle(SCENES[name].title, name === tab, () => switchTo(name))),
  );
  element("hint").textContent = kind.hint;
  canvas.style.visibility = element("left").style.visibility = world ? "visible" : "hidden";
  for (const each of worlds.values()) each.viewpoint.controls.enabled = each === world;
  const controls = kind.controls.map((it) =>
    control(it, world?.settings.get(it.name) ?? it.value, (value) => {
      world?.settings.set(it.name, value);
      world?.send({ kind: "set", name: it.name, value });
    }),
  );
  element("controls").replaceChildren(...controls);
  world?.refresh();
  showTools();
  showState();
}

function showTools() {
  const tools = SCENES[tab].tools.map(([name, label], at) =>
    toggle(label, name === current()?.tool, () => pickTool(at), at + 1),
  );
  element("tools").replaceChildren(...tools);
}

function pickTool(place: number) {
  const [world, tool] = [current(), SCENES[tab].tools[place]];
  if (world && tool) [world.tool] = tool;
  showTools();
}

function showState() {
  const world = current();
  showFacts(world?.facts ?? []);
  element("clock").hidden = !world?.kind.moves;
  element("pause").textContent = world?.isPaused ? "Play" : "Pause";
  element("download").hidden = tab !== "battlefield";
  timeline.hidden = element("time").hidden = !world?.time;
  element("clock").style.width = world?.time ? "" : "fit-content";
  const [tick, end] = world?.time ?? [0, 0];
  element("time").textContent = `${(tick / TICKS_A_SECOND).toFixed(2)} s`;
  if (!isScrubbing) Object.assign(timeline, { max: end, value: tick });
}

function pause(isPaused = !current()?.isPaused) {
  const world = current();
  if (world) world.isPaused = isPaused;
  showState();
}

function onKey(event: KeyboardEvent) {
  const { target, code } = event;
  const isOwn =
    target instanceof HTMLInputElement &&
    (code.startsWith("Arrow") || (code === "Space" && target.type === "checkbox"));
  const pressesButton =
    code === "Space" && target instanceof HTMLElement && target.matches(":is(button, summary):focus-visible");
  if (
    isOwn ||
    pressesButton ||
    target instanceof HTMLSelectElement ||
    element<HTMLDialogElement>("question").open
  )
    return;
  if (event.ctrlKey || event.metaKey) {
    if (code !== "KeyA") return;
    current()?.send({ kind: "select_all" });
  } else if (code === "Space") pause();
  else if (code === "Period") current()?.step();
  else if (code === "Escape") pickTool(0);
  else if (code.startsWith("Digit")) pickTool(Number(code.slice(5)) - 1);
  else return void heldKeys.add(code);
  event.preventDefault();
}

function steer(world: World, seconds: number) {
  const held = (...codes: string[]) => Number(codes.some((code) => heldKeys.has(code))) * 1.6 * seconds;
  const right = held("KeyD", "ArrowRight") - held("KeyA", "ArrowLeft");
  const ahead = held("KeyW", "ArrowUp") - held("KeyS", "ArrowDown");
  const turn = held("KeyE") - held("KeyQ");
  if (right || ahead || turn) world.viewpoint.steer(right, ahead, turn);
}

function run(renderer: THREE.WebGLRenderer) {
  renderer.shadowMap.enabled = true;

  const fit = () => {
    renderer.setPixelRatio(Math.min(devicePixelRatio, 2));
    renderer.setSize(innerWidth, innerHeight, false);
    current()?.refresh();
  };
  fit();
  addEventListener("resize", fit);
  addEventListener("keydown", onKey);
  addEventListener("keyup", (event) => heldKeys.delete(event.code));
  addEventListener("blur", () => heldKeys.clear());
  // A button that was clicked leaves the space bar to the clock.
  addEventListener("pointerup", ({ target }) => target instanceof HTMLButtonElement && target.blur());
  followPointer(canvas, current);
  receiveFiles(open);

  element("pause").onclick = () => pause();
  element("step").onclick = () => current()?.step();
  element("download").onclick = () => current()?.send({ kind: "replay" });
  timeline.oninput = () => {
    isScrubbing = true;
    pause(true);
    current()?.send({ kind: "seek", tick: timeline.valueAsNumber });
  };
  timeline.onchange = () => {
    isScrubbing = false;
  };

  let before = performance.now();
  renderer.setAnimationLoop((now) => {
    const [world, seconds] = [current(), THREE.MathUtils.clamp((now - before) / 1000, 0, 0.25)];
    before = now;
    if (world) steer(world, seconds);
    world?.update(seconds, renderer);
  });
  switchTo(tab);
}

element("dismiss").onclick = () => showError("");
const context = canvas.getContext("webgl2", { antialias: true, alpha: false });
if (context) {
  run(new THREE.WebGLRenderer({ canvas, context }));
} else {
  element("left").style.visibility = "hidden";
  showError("The playground needs WebGL 2, which this browser lacks or has switched off.");
}
