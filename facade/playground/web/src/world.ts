// One scene: its worker, what it has drawn, and its clock.

import * as THREE from "three";
import type { Engine } from "./engine";
import { Layers } from "./layers";
import type { Reply, Request, SceneName, View } from "./protocol";
import { SCENES, type SceneKind } from "./scenes";
import { download, showError, showNote } from "./ui";
import { Viewpoint } from "./viewpoint";

/** As in `src/battle/world.rs`. */
export const TICKS_A_SECOND = 20;
/** When the worker or the screen falls further behind than this many ticks, time slows down. */
const MOST_TICKS = 6;

export class World {
  readonly name: SceneName;
  readonly kind: SceneKind;
  readonly viewpoint: Viewpoint;
  /** The values of the controls that have been set. */
  readonly settings = new Map<string, number>();
  tool: string;
  isPaused = false;
  facts: [string, string][] = [];
  time: Reply["time"] = null;
  /** Called when the facts or the time have changed. */
  onNews = () => {};

  private readonly scene = new THREE.Scene();
  private readonly layers = new Layers();
  /** The ticks that are owed, and the seconds since the last frame came. */
  private due = 0;
  private age = 0;
  private needsFrame = true;
  private needsRender = true;

  constructor(
    private readonly engine: Engine,
    first: Reply,
    view: View,
    canvas: HTMLCanvasElement,
  ) {
    this.name = view.scene;
    this.kind = SCENES[view.scene];
    this.tool = this.kind.tools[0]?.[0] ?? "";
    this.viewpoint = new Viewpoint(view, this.kind.camera, canvas);
    this.viewpoint.controls.addEventListener("change", () => this.refresh());
    const { sun } = this.viewpoint;
    this.scene.background = new THREE.Color(this.kind.sky);
    if (this.name === "battlefield") this.scene.fog = new THREE.Fog(this.kind.sky, 220, 1300);
    this.scene.add(this.layers, sun, sun.target, new THREE.HemisphereLight(0xcfe0ff, 0x9a8f7a, 1.5));
    this.take(first);
  }

  refresh() {
    this.needsFrame = this.needsRender = true;
  }

  /** Of several pointer moves or seeks that wait, only the last is sent. */
  send(request: Request) {
    const outdates = (old: Request) =>
      (old.kind === "seek" && request.kind === "seek") ||
      (old.kind === "pointer" &&
        request.kind === "pointer" &&
        old.phase === request.phase &&
        old.phase !== "down");
    this.needsFrame = true;
    if (!this.engine.replace(request, outdates)) this.ask(request);
  }

  step() {
    this.isPaused = true;
    this.askFrame(1);
  }

  /** Lets this many seconds pass, and draws if anything has changed. */
  update(seconds: number, renderer: THREE.WebGLRenderer) {
    const runs = this.kind.moves && !this.isPaused;
    this.due = runs ? Math.min(this.due + seconds * TICKS_A_SECOND, MOST_TICKS) : 0;
    if (this.engine.isIdle && (this.due >= 1 || (this.needsFrame && !runs))) {
      this.askFrame(Math.floor(this.due));
      this.due %= 1;
    }
    if (!(runs || this.needsRender)) return;
    this.needsRender = false;
    this.layers.advance(runs ? Math.min(this.age, 1 / TICKS_A_SECOND) : 0);
    this.age += seconds;
    this.viewpoint.settle();
    this.layers.materials.pixels.value = this.viewpoint.pixels;
    renderer.render(this.scene, this.viewpoint.camera);
  }

  close() {
    this.engine.stop();
    this.layers.release();
    this.viewpoint.controls.dispose();
    this.viewpoint.sun.dispose();
  }

  private askFrame(ticks: number) {
    const { camera, controls } = this.viewpoint;
    this.needsFrame = false;
    this.ask({ kind: "frame", ticks, eye: camera.position.toArray(), target: controls.target.toArray() });
  }

  private ask(request: Request) {
    this.engine.ask(request).then((reply) => this.take(reply), showError);
  }

  private take(reply: Reply) {
    this.layers.take(reply);
    this.needsRender ||= reply.layers.length > 0;
    if (reply.error) showError(reply.error);
    if (reply.note !== null) showNote(reply.note);
    if (reply.download) download("underfoot-replay.json", reply.download);
    if (reply.facts) {
      [this.facts, this.time, this.age] = [reply.facts, reply.time, 0];
      this.onNews();
    }
  }
}
