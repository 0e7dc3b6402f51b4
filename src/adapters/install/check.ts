export interface Check {
  subject: string;
  /** `unguarded` is a limit to know of. `failed` is something to mend. */
  status: 'ok' | 'unguarded' | 'failed';
  message: string;
}

export type Result = Omit<Check, 'subject'>;
export const ok = (message: string): Result => ({ status: 'ok', message });
export const unguarded = (message: string): Result => ({ status: 'unguarded', message });
export const failed = (message: string): Result => ({ status: 'failed', message });
