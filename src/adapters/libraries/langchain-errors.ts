/**
 * A LangChain agent gives a tool's error to the model, but ends the run once any middleware wraps its tools. The guard
 * must change neither, and LangChain does not say whether there is such middleware after it. So the call is watched:
 * the agent itself copies it whole, from its first key on, while middleware looks up its name or its id.
 */
export function watchForMiddleware<Call extends { name: string; id?: string }>(
  given: Call,
): { toolCall: Call; sawMiddleware: () => boolean } {
  const values: Record<string, unknown> = { type: 'tool_call', ...given };
  let firstRead: string | undefined;
  const toolCall = {};
  for (const key of Object.keys(values)) {
    Object.defineProperty(toolCall, key, {
      enumerable: true,
      configurable: true,
      get() {
        firstRead ??= key;
        return values[key];
      },
      set(value: unknown) {
        values[key] = value;
      },
    });
  }
  return { toolCall: toolCall as Call, sawMiddleware: () => firstRead !== 'type' };
}

/**
 * The same for middleware before the guard. It calls on through a function of LangChain's, and only the stack shows
 * that. Call this before the first `await`.
 */
export function isCalledByMiddleware(): boolean {
  return new Error().stack?.includes('wrappedInnerHandler') ?? false;
}
