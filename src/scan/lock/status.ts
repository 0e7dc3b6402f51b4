/** How a skill compares with the lock that `scan --lock` was given. */
export interface LockStatus {
  /** `changed` and `unapproved` fail the gate. */
  status: 'approved' | 'changed' | 'unapproved';
  /** Plain sentences: capabilities first, then files, then new orders. They quote the skill, so escape them. */
  changes: string[];
  /** The reason with which this very content was approved in spite of its report. It satisfies the gate. */
  override?: string;
}
