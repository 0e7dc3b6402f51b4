export { writePrivate } from '../system/files.ts';

/** Runs a command. Returns the kind of work that it did, by which its compiled code is cached. */
export async function main([command, agent = '-', ...rest]: string[]): Promise<string | undefined> {
  // The installed hook's own form skips the parser of options, which would be a tenth of its time.
  if (command === 'hook' && !agent.startsWith('-') && rest.length === 0) {
    return (await import('./hook-event.ts')).answerEvent(agent);
  }
  return (await import('./program.ts')).runProgram();
}
