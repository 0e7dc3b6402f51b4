interface ImportMeta {
  /** Expanded by the bundler into one lazy import for each file that matches. */
  glob: <Module>(patterns: string[]) => Record<string, () => Promise<Module>>;
}
