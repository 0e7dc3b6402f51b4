/** How a skill compares with its lock. */
export interface LockStatus {
  /** `changed` and `unapproved` fail the gate. */
  status: 'approved' | 'changed' | 'unapproved';
  /** Plain sentences: capabilities and hosts first, then files, lines and orders. They quote the skill, so escape them. */
  changes: string[];
  /** The reason with which this very content was approved in spite of its report. It satisfies the gate. */
  override?: string;
  /** When, and at which commit, a changed skill was last approved, where the lock says. */
  since?: { date?: string; commit?: string };
}
