// The panels round the canvas. Whatever comes from a file is set as text, never as markup.

import type { Choices, Question } from "./protocol";
import type { Control } from "./scenes";

export function element<T extends HTMLElement = HTMLElement>(id: string): T {
  const found = document.getElementById(id);
  if (!found) throw new Error(`the page has no #${id}`);
  return found as T;
}

function make<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  properties: Partial<HTMLElementTagNameMap[K]>,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[K] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function toggle(label: string, isOn: boolean, onclick: () => void, key?: number): HTMLElement {
  const button = make("button", { type: "button", ariaPressed: String(isOn), onclick }, label);
  if (key) button.append(make("kbd", { ariaHidden: "true" }, String(key)));
  return button;
}

export function control(kind: Control, value: number, set: (value: number) => void): HTMLElement {
  const { label: ariaLabel } = kind;
  switch (kind.type) {
    case "button":
      return make("button", { type: "button", onclick: () => set(0) }, kind.label);
    case "switch": {
      const box = make("input", { type: "checkbox", checked: value > 0 });
      box.onchange = () => set(Number(box.checked));
      return make("label", {}, kind.label, box);
    }
    case "choice": {
      const list = make("select", { ariaLabel }, ...kind.options.map((option) => make("option", {}, option)));
      list.selectedIndex = value;
      list.onchange = () => set(list.selectedIndex);
      return make("label", {}, kind.label, list);
    }
    case "range": {
      const [min, max, step] = [kind.min, kind.max, kind.step].map(String);
      const slider = make("input", { type: "range", ariaLabel, min, max, step, value: String(value) });
      const shown = make("output", { value: value + kind.unit });
      slider.oninput = () => {
        shown.value = slider.value + kind.unit;
      };
      slider.onchange = () => set(slider.valueAsNumber);
      return make("label", {}, kind.label, shown, slider);
    }
  }
}

export function showFacts(facts: [string, string][]) {
  element("facts").replaceChildren(
    ...facts.flatMap(([name, value]) => [make("dt", {}, name), make("dd", {}, value)]),
  );
}

let noteTimer = 0;

export function showNote(text: string) {
  element("note").textContent = text;
  clearTimeout(noteTimer);
  if (text) noteTimer = window.setTimeout(() => showNote(""), 2500 + 40 * text.length);
}

/** An empty message hides the last one. */
export function showError(error: unknown) {
  const text = error instanceof Error ? error.message : String(error);
  element("error-text").textContent = text;
  element("error").hidden = !text;
}

const underWay = new Map<object, { work: string; share: number }>();

/** Shows how far some owner's work has got, or that it is over. */
export function showProgress(owner: object, progress?: { work: string; share: number }) {
  if (progress) underWay.set(owner, progress);
  else if (!underWay.delete(owner)) return;
  const latest = [...underWay.values()].at(-1);
  element("busy").hidden = !latest;
  element("busy-text").textContent = latest?.work ?? "";
  if (latest?.share) element<HTMLProgressElement>("busy-bar").value = latest.share;
  else element("busy-bar").removeAttribute("value");
}

/** Fills the dialog in, for `askVisitor`. */
export function setQuestion(question: Question) {
  const fields = question.fields.map(({ name, label, input, options }) => {
    const inputs = {
      number: () => [make("input", { type: "number", step: "any", name, ariaLabel: label })],
      text: () => [make("input", { type: "text", name, ariaLabel: label, spellcheck: false })],
      choice: () => [
        make(
          "select",
          { name, ariaLabel: label },
          ...options.map((option) => make("option", { value: option }, option)),
        ),
      ],
      boxes: () =>
        options.map((value) => make("label", {}, make("input", { type: "checkbox", name, value }), value)),
    };
    return make("fieldset", {}, make("legend", {}, label), ...inputs[input]());
  });
  element("question-title").textContent = question.title;
  element("question-text").textContent = question.text;
  element("fields").replaceChildren(...fields);
}

/** The visitor's answers, or nothing if they cancel. `fault` says what was wrong with their last. */
export async function askVisitor(fault: string): Promise<Choices | undefined> {
  element("question-fault").textContent = fault;
  const dialog = element<HTMLDialogElement>("question");
  dialog.returnValue = "";
  dialog.showModal();
  await new Promise((resolve) => dialog.addEventListener("close", resolve, { once: true }));
  if (dialog.returnValue !== "open") return undefined;
  const form = new FormData(element<HTMLFormElement>("form"));
  return Object.fromEntries([...form.keys()].map((name) => [name, form.getAll(name).map(String)]));
}

export function download(name: string, text: string) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
