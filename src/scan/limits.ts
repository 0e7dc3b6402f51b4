export const MEGABYTE = 1024 * 1024;

/** Past any of these a scan is incomplete, and says which. `docs/scan.md` states them. */
export const LIMITS = {
  fileBytes: 32 * MEGABYTE,
  /** With all that its archives expand to. */
  skillBytes: 128 * MEGABYTE,
  /** Under `node_modules` and `site-packages`. */
  dependencyBytes: 10 * MEGABYTE,
  files: 50_000,
  folderDepth: 64,
  archiveDepth: 4,
  /** Below the links of one tree that is searched. */
  linkedFolders: 20_000,
  /** That one settings or instruction file starts or imports. */
  reachedFiles: 2000,
  frontmatterBytes: MEGABYTE / 4,
} as const;
