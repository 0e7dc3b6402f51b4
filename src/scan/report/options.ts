import type { Severity } from '../finding.ts';

export interface ReportOptions {
  /** Terminal only. */
  colour?: boolean;
  /** Also show notes, suppressed findings and how each file was read. */
  verbose?: boolean;
  /** The gate. A finding that fails it is always shown, however mild. */
  failOn?: Severity | 'never';
  /** What the skills' paths are relative to. */
  cwd?: string;
}
