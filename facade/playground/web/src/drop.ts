// Files that are dropped on the page, or picked.

import { element, showError } from "./ui";

/** A page has 4 GiB in all, and a file is copied and unpacked. */
const MOST_BYTES = 512 * 2 ** 20;
const MOST_FILES = 10_000;

export function receiveFiles(open: (files: File[]) => Promise<void>) {
  const check = (files: File[]) => {
    const bytes = files.reduce((sum, file) => sum + file.size, 0);
    const what = files.length === 1 ? `${files[0]?.name} has` : "These files have";
    if (bytes > MOST_BYTES) {
      throw new Error(
        `${what} ${Math.ceil(bytes / 2 ** 20)} MiB, and the page takes at most ${MOST_BYTES / 2 ** 20}.`,
      );
    }
    return files.length > 0 ? open(files) : undefined;
  };

  const picker = element<HTMLInputElement>("files");
  element("open").onclick = () => picker.click();
  picker.onchange = () => {
    Promise.resolve([...(picker.files ?? [])])
      .then(check)
      .catch(showError);
    picker.value = "";
  };

  addEventListener("dragover", (event) => {
    event.preventDefault();
    document.body.classList.add("dropping");
  });
  addEventListener("dragleave", () => document.body.classList.remove("dropping"));
  addEventListener("drop", (event) => {
    event.preventDefault();
    document.body.classList.remove("dropping");
    const items = [...(event.dataTransfer?.items ?? [])].map(
      (item) => item.webkitGetAsEntry() ?? item.getAsFile(),
    );
    gather(items).then(check).catch(showError);
  });
}

/** The files among these, and in the folders among them. */
async function gather(items: (FileSystemEntry | File | null)[]): Promise<File[]> {
  const files: File[] = [];
  for (const item of items) {
    if (items.length > MOST_FILES) throw new Error(`The page takes at most ${MOST_FILES} files at once.`);
    if (item instanceof File) {
      files.push(item);
    } else if (item?.isFile) {
      files.push(await new Promise((resolve, reject) => (item as FileSystemFileEntry).file(resolve, reject)));
    } else if (item) {
      const reader = (item as FileSystemDirectoryEntry).createReader();
      const next = () =>
        new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
      for (let batch = await next(); batch.length > 0; batch = await next()) items.push(...batch);
    }
  }
  return files;
}
