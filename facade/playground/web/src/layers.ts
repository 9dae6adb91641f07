// Turns the layers of replies into objects of three.js.

import * as THREE from "three";
import { Materials } from "./materials";
import type { Layer, Reply } from "./protocol";

/** The numbers of one copy of a model. */
const COPY = 12;

type Drawn = THREE.Mesh | THREE.LineSegments | THREE.Points;

export class Layers extends THREE.Group {
  readonly materials = new Materials();
  private readonly drawn = new Map<string, Drawn>();
  private readonly models = new Map<string, THREE.BufferGeometry>();
  private readonly copies = new Map<
    string,
    { mesh: THREE.InstancedMesh; numbers: Float32Array; moves: boolean }
  >();

  take(reply: Reply) {
    for (const { name, style, floats, indices } of reply.layers) {
      this.put(name, style, reply.floats.slice(...floats), reply.indices.slice(...indices));
    }
  }

  /** Draws whatever moves where it will be after this many seconds. */
  advance(seconds: number) {
    for (const { mesh, numbers, moves } of this.copies.values()) {
      if (moves) pose(mesh, numbers, seconds);
    }
  }

  release() {
    for (const object of this.drawn.values()) object.geometry.dispose();
    for (const model of this.models.values()) model.dispose();
    for (const { mesh } of this.copies.values()) mesh.dispose();
  }

  private put(name: string, style: Layer["style"], numbers: Float32Array, indices: Uint32Array) {
    if (style === "fog") return this.materials.setFog(numbers);
    if (style === "copies") return this.putCopies(name, numbers);
    const triangles = () =>
      geometry(numbers, { position: 3, normal: 3, color: 3 }).setIndex(new THREE.BufferAttribute(indices, 1));
    if (style === "model") return void this.models.set(name, triangles());

    this.drawn.get(name)?.removeFromParent().geometry.dispose();
    this.drawn.delete(name);
    if (numbers.length === 0) return;
    let object: Drawn;
    if (style === "lines")
      object = new THREE.LineSegments(geometry(numbers, { position: 3, color: 3 }), this.materials.lines);
    else if (style === "puffs")
      object = new THREE.Points(geometry(numbers, { position: 3, radius: 1, tint: 4 }), this.materials.puffs);
    else object = new THREE.Mesh(triangles(), this.materials[style]);
    object.castShadow = object.receiveShadow = style === "solid" || style === "ground";
    object.renderOrder = ["wash", "lines", "puffs", "ink"].indexOf(style) + 1;
    this.drawn.set(name, object);
    this.add(object);
  }

  private putCopies(name: string, numbers: Float32Array) {
    const count = numbers.length / COPY;
    let mesh = this.copies.get(name)?.mesh;
    if (!mesh || mesh.instanceMatrix.count < count) {
      mesh?.removeFromParent().dispose();
      mesh = new THREE.InstancedMesh(this.models.get(name), this.materials.model, 2 * count + 1);
      mesh.setColorAt(0, new THREE.Color());
      mesh.castShadow = mesh.receiveShadow = true;
      mesh.frustumCulled = false;
      this.add(mesh);
    }
    mesh.count = count;
    for (let copy = 0; copy < count; copy++) {
      mesh.instanceColor?.array.set(numbers.subarray(copy * COPY + 6, copy * COPY + 9), copy * 3);
    }
    if (mesh.instanceColor) mesh.instanceColor.needsUpdate = true;
    this.copies.set(name, { mesh, numbers, moves: numbers.some((it, at) => at % COPY >= 9 && it !== 0) });
    pose(mesh, numbers, 0);
  }
}

function pose(mesh: THREE.InstancedMesh, numbers: Float32Array, seconds: number) {
  const matrix = new THREE.Matrix4();
  for (let copy = 0; copy < mesh.count; copy++) {
    const part = (at: number) => numbers[copy * COPY + at] ?? 0;
    const place = (axis: number) => part(axis) + part(9 + axis) * seconds;
    const [cos, sin] = [part(3) * part(5), part(4) * part(5)];
    mesh.setMatrixAt(
      copy,
      matrix.set(cos, 0, -sin, place(0), 0, part(5), 0, place(1), sin, 0, cos, place(2), 0, 0, 0, 1),
    );
  }
  mesh.instanceMatrix.needsUpdate = true;
}

/** `attributes` gives the numbers that each takes of a vertex, in order. */
function geometry(numbers: Float32Array, attributes: Record<string, number>): THREE.BufferGeometry {
  const stride = Object.values(attributes).reduce((sum, size) => sum + size);
  const [buffer, made] = [new THREE.InterleavedBuffer(numbers, stride), new THREE.BufferGeometry()];
  let offset = 0;
  for (const [name, size] of Object.entries(attributes)) {
    made.setAttribute(name, new THREE.InterleavedBufferAttribute(buffer, size, offset));
    offset += size;
  }
  return made;
}
