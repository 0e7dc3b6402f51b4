import { concat, derived, withText } from '../values.ts';
import { type Call, contentOf, parseArguments, type Programs } from './call.ts';

/** Follows a client's own commands that start a shell or send its output to a file. */
function escapes({ machine, args, input, at }: Call, runs: RegExp, writes: RegExp): void {
  const script = concat([...args, ...(input ? [input] : [])], '\n');
  for (const [, command = ''] of script.text.matchAll(runs)) machine.evaluate('shell', withText(script, command), at);
  for (const [, path = ''] of script.text.matchAll(writes))
    machine.write(withText(script, path), derived([script]), at);
}

export const databases: Programs = {
  'sqlite3 duckdb'(call) {
    escapes(
      call,
      /^\.(?:shell|system|(?:once|output) ["']?\|) ?(.+)/gm,
      /^\.(?:once|output|backup|save) ["']?([^\s"'|-][^\s"']*)/gm,
    );
    return derived([contentOf(call, parseArguments(call.args).operands.slice(0, 1))]);
  },
  psql(call) {
    escapes(call, /(?:\\!|\\[og] \|)(.+)/g, /\\[ow] ([^\s|]+)/g);
    for (const file of parseArguments(call.args, '-o -c --output').all('-o --output'))
      call.machine.write(file, call.opaque, call.at);
    return call.opaque;
  },
  'mysql mariadb'(call) {
    escapes(call, /(?:\\!|^system |^--pager=)(.+)/gm, /^(?:tee |--tee=)(\S+)/gm);
    return call.opaque;
  },
};
