// Turns the mouse or trackpad into a scene's requests. The camera's controls listen for themselves.

import { MOUSE } from "three";
import type { Phase } from "./protocol";
import { element } from "./ui";
import type { World } from "./world";

/** A press that moves fewer pixels than this is a click. */
const CLICK = 5;

export function followPointer(canvas: HTMLCanvasElement, current: () => World | undefined) {
  const box = element("box");
  let press: PointerEvent | undefined;

  const use = (world: World, tool: string, phase: Phase, { x, y }: PointerEvent) =>
    world.send({ kind: "pointer", tool, phase, ray: world.viewpoint.rayThrough(x, y) });

  // This comes before the camera's controls hear of it.
  const start = (event: PointerEvent) => {
    const world = current();
    if (!world || event.target !== canvas) return;
    const { controls } = world.viewpoint;
    const altDrag = controls.enableRotate ? MOUSE.ROTATE : MOUSE.PAN;
    controls.mouseButtons.LEFT = event.altKey ? altDrag : null;
    press = event.altKey || !event.isPrimary ? undefined : event;
    if (press?.button === 0 && world.tool !== "select") use(world, world.tool, "down", event);
  };
  addEventListener("pointerdown", start, { capture: true });

  canvas.addEventListener("pointermove", (event) => {
    const world = current();
    if (!world) return;
    if (press?.button !== 0) {
      if (!event.buttons && world.name === "level") use(world, world.tool, "hover", event);
    } else if (world.tool === "select") {
      const { left, top, right, bottom } = boxBetween(press, event);
      Object.assign(box.style, {
        left: `${left}px`,
        top: `${top}px`,
        width: `${right - left}px`,
        height: `${bottom - top}px`,
      });
      box.hidden = false;
    } else {
      use(world, world.tool, "drag", event);
    }
  });

  const end = (event: PointerEvent) => {
    const [world, first] = [current(), press];
    press = undefined;
    box.hidden = true;
    if (!world || !first || event.type === "pointercancel") return;
    if (first.button === 0 && world.tool === "select") {
      const { left, top, right, bottom } = boxBetween(first, event);
      const ray = (x: number, y: number) => world.viewpoint.rayThrough(x, y);
      const rays = [ray(left, top), ray(right, top), ray(right, bottom), ray(left, bottom)];
      world.send({ kind: "select", rays, add: event.shiftKey });
    } else if (first.button === 0) {
      use(world, world.tool, "up", event);
    } else if (
      first.button === 2 &&
      world.name === "battlefield" &&
      Math.hypot(event.x - first.x, event.y - first.y) < CLICK
    ) {
      use(world, "send", "down", event);
    }
  };
  addEventListener("pointerup", end);
  addEventListener("pointercancel", end);
}

function boxBetween(a: PointerEvent, b: PointerEvent) {
  return {
    left: Math.min(a.x, b.x) - 2,
    top: Math.min(a.y, b.y) - 2,
    right: Math.max(a.x, b.x) + 2,
    bottom: Math.max(a.y, b.y) + 2,
  };
}
