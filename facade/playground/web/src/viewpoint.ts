// The camera, and the sun that follows it.

import * as THREE from "three";
import { MapControls } from "three/addons/controls/MapControls.js";
import type { Ray, View } from "./protocol";
import type { SceneKind } from "./scenes";

/** From the target to the camera. The isometric one has the lines of sight of `IsoProjection::UO`. */
const OFFSETS = { free: [-0.25, 0.72, 1], isometric: [1, 1.1, 1], overhead: [0, 1, 1e-4] };
const FIELD_OF_VIEW = 35;
const TO_SUN = new THREE.Vector3(-0.78, 0.58, 0.24);
const UP = new THREE.Vector3(0, 1, 0);

export class Viewpoint {
  readonly camera: THREE.PerspectiveCamera | THREE.OrthographicCamera;
  readonly controls: MapControls;
  readonly sun = new THREE.DirectionalLight(0xfff1dc, 3);
  private readonly bounds: THREE.Box3;
  private readonly span: number;

  constructor(
    private readonly view: View,
    kind: SceneKind["camera"],
    private readonly canvas: HTMLCanvasElement,
  ) {
    this.bounds = new THREE.Box3(new THREE.Vector3(...view.bounds[0]), new THREE.Vector3(...view.bounds[1]));
    this.span = this.bounds.min.distanceTo(this.bounds.max);
    const isFree = kind === "free";
    this.camera = isFree ? new THREE.PerspectiveCamera(FIELD_OF_VIEW) : new THREE.OrthographicCamera();
    const target = new THREE.Vector3(...view.target);
    const offset = new THREE.Vector3().fromArray(OFFSETS[kind]).setLength(isFree ? 2.6 * view.radius : 400);
    this.camera.position.addVectors(target, offset);
    this.controls = Object.assign(new MapControls(this.camera, canvas), {
      target,
      zoomToCursor: true,
      enableRotate: isFree,
      minDistance: 3,
      maxDistance: isFree ? 2 * this.span : Number.POSITIVE_INFINITY,
      minZoom: 0.4,
      maxZoom: 60,
      maxPolarAngle: 1.35,
      mouseButtons: { MIDDLE: isFree ? THREE.MOUSE.ROTATE : THREE.MOUSE.PAN, RIGHT: THREE.MOUSE.PAN },
      touches: { TWO: THREE.TOUCH.DOLLY_PAN },
    });
    this.controls.update();
    this.sun.castShadow = true;
    this.sun.shadow.mapSize.setScalar(2048);
    this.sun.shadow.radius = 1.5;
  }

  /** About half the height of the view at its target, in metres. */
  get reach(): number {
    return this.camera instanceof THREE.PerspectiveCamera
      ? this.controls.getDistance() / 2.6
      : this.view.radius / this.camera.zoom;
  }

  /** Moves by shares of the view, and turns by radians. */
  steer(right: number, ahead: number, turn: number) {
    const { target } = this.controls;
    const offset = this.camera.position.clone().sub(target);
    const move = new THREE.Vector3(right, 0, -ahead).applyAxisAngle(UP, this.controls.getAzimuthalAngle());
    target.addScaledVector(move, this.reach);
    this.camera.position.addVectors(target, offset.applyAxisAngle(UP, this.controls.enableRotate ? turn : 0));
    this.controls.update();
  }

  /** Fits the camera to the canvas, keeps it over the world, and puts the shadows where it looks. */
  settle() {
    const { camera, sun, canvas } = this;
    const { target } = this.controls;
    const inside = this.bounds.clampPoint(target, new THREE.Vector3());
    camera.position.add(inside).sub(target);
    target.copy(inside);
    const aspect = canvas.clientWidth / canvas.clientHeight;
    if (camera instanceof THREE.PerspectiveCamera) {
      Object.assign(camera, { aspect, near: this.reach / 20, far: 4 * this.span });
    } else {
      const { radius } = this.view;
      Object.assign(camera, { left: -radius * aspect, right: radius * aspect, top: radius, bottom: -radius });
    }
    camera.updateProjectionMatrix();
    camera.updateMatrixWorld();

    // In steps, so that the shadows' edges do not crawl.
    const half = 1.25 ** Math.ceil(Math.log(Math.min(2.4 * this.reach, 0.6 * this.span)) / Math.log(1.25));
    sun.target.position
      .copy(target)
      .divideScalar(half / 8)
      .round()
      .multiplyScalar(half / 8);
    sun.position.copy(sun.target.position).addScaledVector(TO_SUN, 2 * half + 100);
    Object.assign(sun.shadow.camera, {
      left: -half,
      right: half,
      top: half,
      bottom: -half,
      far: 4 * half + 200,
    });
    sun.shadow.camera.updateProjectionMatrix();
    sun.shadow.normalBias = half / 400;
  }

  /** The pixels that a metre covers at a distance of one. */
  get pixels(): number {
    return this.canvas.height / 2 / Math.tan(THREE.MathUtils.degToRad(FIELD_OF_VIEW / 2));
  }

  rayThrough(x: number, y: number): Ray {
    const caster = new THREE.Raycaster();
    const { clientWidth, clientHeight } = this.canvas;
    caster.setFromCamera(
      new THREE.Vector2((2 * x) / clientWidth - 1, 1 - (2 * y) / clientHeight),
      this.camera,
    );
    return { origin: caster.ray.origin.toArray(), direction: caster.ray.direction.toArray() };
  }
}
