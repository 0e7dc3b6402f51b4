/** Builds a value on first use, so that importing a module does no work. */
export function lazy<T>(build: () => T): () => T {
  let built: T | undefined;
  return () => (built ??= build());
}
