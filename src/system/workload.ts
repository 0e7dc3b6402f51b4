// A short event can still lead to long work, through the files that it names or the values that it builds.
// This lets a deadline hear of that.
let watcher: ((bytes: number) => void) | undefined;
let total = 0;

/** Call before working through this much input. */
export function countInput(bytes: number): void {
  watcher?.((total += bytes));
}

/** `listener` is told how many bytes have been counted so far. */
export function watchInput(listener: (bytes: number) => void): void {
  watcher = listener;
}
