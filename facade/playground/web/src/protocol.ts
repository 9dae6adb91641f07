// The messages of `src/page/message.rs`, which says what each part means.

export type Point = [number, number, number];
export type SceneName = "battlefield" | "level" | "tiles" | "queries" | "roads";
export type Phase = "hover" | "down" | "drag" | "up";
export type Choices = Record<string, string[]>;

export interface Ray {
  origin: Point;
  direction: Point;
}

export type Request =
  | { kind: "start"; scene: SceneName; agents?: number }
  | { kind: "open"; choices?: Choices }
  | { kind: "frame"; ticks: number; eye: Point; target: Point }
  | { kind: "seek"; tick: number }
  | { kind: "pointer"; tool: string; phase: Phase; ray: Ray }
  | { kind: "select"; rays: Ray[]; add: boolean }
  | { kind: "select_all" }
  | { kind: "set"; name: string; value: number }
  | { kind: "replay" };

export interface Layer {
  name: string;
  style: "solid" | "ground" | "wash" | "ink" | "model" | "copies" | "lines" | "puffs" | "fog";
  floats: [number, number];
  indices: [number, number];
}

export interface View {
  scene: SceneName;
  target: Point;
  radius: number;
  bounds: [Point, Point];
}

export interface Question {
  title: string;
  text: string;
  fields: { name: string; label: string; input: "number" | "text" | "choice" | "boxes"; options: string[] }[];
}

export interface Reply {
  layers: Layer[];
  floats: Float32Array;
  indices: Uint32Array;
  facts: [string, string][] | null;
  view: View | null;
  time: [number, number] | null;
  note: string | null;
  tick_times: number[];
  question: Question | null;
  download: string | null;
  error: string | null;
}

export interface ToWorker {
  request: Request;
  files: File[];
}

export type FromWorker =
  | { kind: "reply"; reply: Reply }
  | { kind: "progress"; work: string; share: number }
  | { kind: "crash"; message: string };
