/** A credential found in text. `start` and `end` enclose the value alone, without its name or quotes. */
export interface Secret {
  start: number;
  end: number;
  value: string;
  /** A vendor's format, such as `github-token`, or `assignment`, `authorization`, `url-password`, `private-key`, `jwt`. */
  kind: string;
  /** The service that issued it, where the format says so. */
  service?: string;
  /** The variable or field that it was assigned to. */
  name?: string;
  /** `medium` when only its surroundings say that it is secret. */
  confidence: 'medium' | 'high';
}
