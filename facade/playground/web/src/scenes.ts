// What each scene offers.

import type { SceneName } from "./protocol";

export type Control = { name: string; label: string; value: number } & (
  | { type: "range"; min: number; max: number; step: number; unit: string }
  | { type: "choice"; options: string[] }
  | { type: "switch" }
  | { type: "button" }
);

export interface SceneKind {
  title: string;
  hint: string;
  camera: "free" | "isometric" | "overhead";
  /** Whether time passes in it. */
  moves: boolean;
  sky: number;
  /** Each one's name and label. */
  tools: [string, string][];
  controls: Control[];
}

function range(
  name: string,
  label: string,
  value: number,
  [min, max, step]: [number, number, number],
  unit: string,
): Control {
  return { type: "range", name, label, value, min, max, step, unit };
}

export const SCENES: Record<SceneName, SceneKind> = {
  battlefield: {
    title: "Battlefield",
    hint: "Drag a box round some soldiers and right-click to send them. Then shell the bridge, and rewind.",
    camera: "free",
    moves: true,
    sky: 0xb9cfdf,
    tools: [
      ["select", "Select"],
      ["send", "Send"],
      ["shell", "Shell"],
      ["burn", "Burn"],
      ["dig", "Dig"],
      ["flatten", "Flatten"],
    ],
    controls: [
      range("barrage", "Barrage", 1, [0, 8, 1], " a second"),
      { type: "switch", name: "fog", label: "Fog of war", value: 1 },
    ],
  },
  level: {
    title: "Level",
    hint: "Click two points for a route. Point at a bare spot to see why it is closed. Drop an OBJ or glTF of your own.",
    camera: "free",
    moves: false,
    sky: 0x1a222e,
    tools: [
      ["route", "Route"],
      ["ladder", "Ladder"],
      ["crate", "Crate"],
    ],
    controls: [
      {
        type: "choice",
        name: "coloring",
        label: "Colour by",
        value: 0,
        options: ["Floors", "Regions", "Tiles"],
      },
      range("radius", "Radius", 0.3, [0, 1.5, 0.05], " m"),
      range("height", "Height", 1.8, [0.5, 4, 0.1], " m"),
      range("step", "Step", 0.4, [0, 1.5, 0.05], " m"),
      range("slope", "Slope", 45, [5, 85, 1], "°"),
      range("cell", "Cell", 0.2, [0.1, 1, 0.05], " m"),
      { type: "button", name: "bake", label: "Bake", value: 0 },
    ],
  },
  tiles: {
    title: "Tile map",
    hint: "Click to walk, through the gate and up the stairs. Build a wall in the way. Drop a Tiled map with its tilesets.",
    camera: "isometric",
    moves: true,
    sky: 0x1a222e,
    tools: [
      ["walk", "Walk"],
      ["wall", "Wall"],
      ["raise", "Raise"],
      ["lower", "Lower"],
    ],
    controls: [{ type: "switch", name: "cutaway", label: "Hide upper storeys", value: 0 }],
  },
  queries: {
    title: "Queries",
    hint: "Drag the dots to move the circle, the cone and the ray. The index is rebuilt for every frame.",
    camera: "overhead",
    moves: true,
    sky: 0x151b25,
    tools: [["drag", "Drag"]],
    controls: [
      range("count", "Colliders", 500, [100, 10000, 100], ""),
      range("aperture", "Cone", 60, [5, 355, 5], "°"),
    ],
  },
  roads: {
    title: "Graph",
    hint: "Click two places for a route.",
    camera: "overhead",
    moves: false,
    sky: 0x151b25,
    tools: [["route", "Route"]],
    controls: [],
  },
};
