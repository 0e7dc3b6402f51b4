import { decide, type Decision } from '../../policy/decision.ts';
import { type PolicyInput, resolvePolicy } from '../../policy/schema.ts';
import { lazy } from '../../system/lazy.ts';
import { examineCommand } from './examine.ts';

export interface CheckOptions {
  /** The folder that the command would start in, which is its workspace. By default, the current one. */
  cwd?: string;
  policy?: PolicyInput;
}

const defaultPolicy = lazy(() => resolvePolicy());

/** Judges a shell command line by what it would do. It is parsed, never run. */
export async function checkCommand(commandLine: string, { cwd = '.', policy }: CheckOptions = {}): Promise<Decision> {
  const { rulings } = await examineCommand(commandLine, {
    cwd,
    policy: policy ? resolvePolicy(policy) : defaultPolicy(),
  });
  return decide(
    rulings.length > 0
      ? rulings
      : [{ action: 'allow', rule: 'ordinary', message: 'Nothing that it does is dangerous.' }],
  );
}
