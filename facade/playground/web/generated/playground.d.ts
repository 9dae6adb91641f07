/* tslint:disable */
/* eslint-disable */

/**
 * A [`Session`] for JavaScript.
 */
export class Playground {
    free(): void;
    [Symbol.dispose](): void;
    /**
     * [`Session::add_file`].
     */
    add_file(name: string, bytes: Uint8Array | number[]): void;
    /**
     * [`Session::answer`].
     */
    answer(request: string): string;
    /**
     * One without a scene.
     */
    constructor();
    /**
     * The numbers of the last answer's layers.
     */
    take_floats(): Float32Array;
    /**
     * Their triangles.
     */
    take_indices(): Uint32Array;
}

export type InitInput = RequestInfo | URL | Response | BufferSource | WebAssembly.Module;

export interface InitOutput {
    readonly memory: WebAssembly.Memory;
    readonly __wbg_playground_free: (a: number, b: number) => void;
    readonly playground_add_file: (a: number, b: number, c: number, d: number, e: number) => void;
    readonly playground_answer: (a: number, b: number, c: number) => [number, number];
    readonly playground_new: () => number;
    readonly playground_take_floats: (a: number) => [number, number];
    readonly playground_take_indices: (a: number) => [number, number];
    readonly __wbindgen_externrefs: WebAssembly.Table;
    readonly __wbindgen_malloc: (a: number, b: number) => number;
    readonly __wbindgen_realloc: (a: number, b: number, c: number, d: number) => number;
    readonly __wbindgen_free: (a: number, b: number, c: number) => void;
    readonly __wbindgen_start: () => void;
}

export type SyncInitInput = BufferSource | WebAssembly.Module;

/**
 * Instantiates the given `module`, which can either be bytes or
 * a precompiled `WebAssembly.Module`.
 *
 * @param {{ module: SyncInitInput }} module - Passing `SyncInitInput` directly is deprecated.
 *
 * @returns {InitOutput}
 */
export function initSync(module: { module: SyncInitInput } | SyncInitInput): InitOutput;

/**
 * If `module_or_path` is {RequestInfo} or {URL}, makes a request and
 * for everything else, calls `WebAssembly.instantiate` directly.
 *
 * @param {{ module_or_path: InitInput | Promise<InitInput> }} module_or_path - Passing `InitInput` directly is deprecated.
 *
 * @returns {Promise<InitOutput>}
 */
export default function __wbg_init (module_or_path: { module_or_path: InitInput | Promise<InitInput> } | InitInput | Promise<InitInput>): Promise<InitOutput>;
