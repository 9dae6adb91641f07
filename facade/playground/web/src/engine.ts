// The page's end of a worker.

import type { FromWorker, Reply, Request, ToWorker } from "./protocol";
import { showProgress } from "./ui";

interface Job extends ToWorker {
  resolve(reply: Reply): void;
  reject(error: Error): void;
}

/** Asks its worker one thing at a time, in order. */
export class Engine {
  private readonly worker = new Worker("worker.js", { type: "module" });
  private readonly jobs: Job[] = [];
  /** Why it takes no more requests. */
  private failure?: Error;

  constructor() {
    this.worker.onerror = () => this.stop("The scene's script cannot be loaded.");
    this.worker.onmessage = ({ data }: MessageEvent<FromWorker>) => {
      if (data.kind === "progress") return showProgress(this, data);
      if (data.kind === "crash") return this.stop(data.message);
      showProgress(this);
      const done = this.jobs.shift();
      this.postFirst();
      done?.resolve(data.reply);
    };
  }

  get isIdle(): boolean {
    return this.jobs.length === 0 && !this.failure;
  }

  ask(request: Request, files: File[] = []): Promise<Reply> {
    return new Promise((resolve, reject) => {
      if (this.failure) return reject(this.failure);
      if (this.jobs.push({ request, files, resolve, reject }) === 1) this.postFirst();
    });
  }

  /** Puts a request in the place of the last one that waits, if that is one that it outdates. */
  replace(request: Request, outdates: (old: Request) => boolean): boolean {
    const last = this.jobs.slice(1).at(-1);
    if (!last || !outdates(last.request)) return false;
    last.request = request;
    return true;
  }

  /** Ends the worker, and fails what waits with this message. */
  stop(message = "") {
    this.failure = new Error(message);
    this.worker.terminate();
    showProgress(this);
    for (const job of this.jobs.splice(0)) job.reject(this.failure);
  }

  private postFirst() {
    const [job] = this.jobs;
    if (job) this.worker.postMessage({ request: job.request, files: job.files } satisfies ToWorker);
  }
}
