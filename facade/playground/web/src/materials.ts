// How each style of layer is shaded.

import * as THREE from "three";

const FOG_AND_GRAIN = `
uniform sampler2D seen;
uniform vec2 seenSize;
varying vec3 place;
float speck(vec2 at) { return fract(sin(dot(at, vec2(12.9898, 78.233))) * 43758.5453); }
float grain(vec2 at) {
  vec2 cell = floor(at), share = smoothstep(0.0, 1.0, fract(at));
  float near = mix(speck(cell), speck(cell + vec2(1, 0)), share.x);
  float far = mix(speck(cell + vec2(0, 1)), speck(cell + vec2(1, 1)), share.x);
  return (mix(near, far, share.y) - 0.5) * (1.0 - smoothstep(0.3, 1.0, length(fwidth(at))));
}`;

export class Materials {
  private readonly seen = { value: seenTexture(new Uint8Array([255]), 1, 1) };
  private readonly seenSize = { value: new THREE.Vector2(1, 1) };
  /** The pixels that a metre covers at a distance of one. */
  readonly pixels = { value: 1 };

  // A ceiling that the camera looks through lets the sun through too.
  readonly solid = Object.assign(this.lit(0), { shadowSide: THREE.FrontSide });
  readonly ground = this.lit(0.3);
  readonly model = this.lit(0);
  readonly wash = new THREE.MeshBasicMaterial({
    vertexColors: true,
    transparent: true,
    opacity: 0.5,
    depthWrite: false,
    polygonOffset: true,
    polygonOffsetFactor: -1,
  });
  readonly ink = new THREE.MeshBasicMaterial({
    vertexColors: true,
    transparent: true,
    depthTest: false,
  });
  readonly lines = new THREE.LineBasicMaterial({ vertexColors: true, transparent: true });
  readonly puffs = new THREE.ShaderMaterial({
    transparent: true,
    depthWrite: false,
    uniforms: { pixels: this.pixels },
    vertexShader: `
      uniform float pixels;
      attribute float radius;
      attribute vec4 tint;
      varying vec4 color;
      void main() {
        vec4 view = modelViewMatrix * vec4(position, 1.0);
        gl_PointSize = 2.0 * radius * pixels / -view.z;
        view.xyz -= normalize(view.xyz) * radius;
        gl_Position = projectionMatrix * view;
        color = tint;
      }`,
    fragmentShader: `
      varying vec4 color;
      void main() {
        gl_FragColor = vec4(color.rgb, color.a * (1.0 - smoothstep(0.15, 0.5, length(gl_PointCoord - 0.5))));
        #include <colorspace_fragment>
      }`,
  });

  /** Takes a layer of the style `fog`. */
  setFog(numbers: Float32Array) {
    const [cell = 1, columns = 1, rows = 1] = numbers;
    this.seen.value.dispose();
    this.seen.value = seenTexture(
      Uint8Array.from(numbers.subarray(3), (it) => it * 255),
      columns,
      rows,
    );
    this.seenSize.value.set(columns * cell, rows * cell);
  }

  private lit(graininess: number): THREE.Material {
    const material = new THREE.MeshLambertMaterial({ vertexColors: true });
    material.customProgramCacheKey = () => String(graininess);
    material.onBeforeCompile = (shader) => {
      Object.assign(shader.uniforms, { seen: this.seen, seenSize: this.seenSize });
      shader.vertexShader = `varying vec3 place;\n${shader.vertexShader}`.replace(
        "#include <fog_vertex>",
        `#include <fog_vertex>
        #ifdef USE_INSTANCING
          place = instanceMatrix[3].xyz;
        #else
          place = position;
        #endif`,
      );
      shader.fragmentShader = `${FOG_AND_GRAIN}\n${shader.fragmentShader}`.replace(
        "#include <color_fragment>",
        `#include <color_fragment>
        ${graininess ? `diffuseColor.rgb *= 1.0 + ${graininess} * (grain(place.xz * 2.7) + 0.7 * grain(place.zx * 0.6));` : ""}
        vec3 unseen = mix(diffuseColor.rgb, dot(diffuseColor.rgb, vec3(0.33)) * vec3(0.8, 0.95, 1.2), 0.35) * 0.6;
        diffuseColor.rgb = mix(unseen, diffuseColor.rgb, textureLod(seen, place.xz / seenSize, 0.7).r);`,
      );
    };
    return material;
  }
}

function seenTexture(cells: Uint8Array, columns: number, rows: number): THREE.DataTexture {
  const texture = new THREE.DataTexture(cells, columns, rows, THREE.RedFormat);
  texture.magFilter = THREE.LinearFilter;
  texture.minFilter = THREE.LinearMipmapLinearFilter;
  texture.generateMipmaps = true;
  texture.needsUpdate = true;
  return texture;
}
