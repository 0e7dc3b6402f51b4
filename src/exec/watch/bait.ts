import { randomInt } from 'node:crypto';

/** A number that stands for one answer of the sink. */
export function newBait(): string {
  return String(randomInt(1e13, 1e14));
}

/**
 * An answer that does nothing, and shows in the trace if it is run. A shell takes the first line for a program's path.
 * To Python that line is a division and the second opens a file. To JavaScript both end in comments, and the third counts.
 */
export function baitText(bait: string): string {
  return `${bait}//1;\n${bait}//1;open("/${bait}/ran");\nprocess.chdir("/${bait}/ran");\n`;
}

/** The answer that was run, if using this path shows that. Merely printing, storing or splitting one never does. */
export function baitRunBy(path: string): string | undefined {
  const [, asShell, asCode] = /^(?:(\d{14})\/\/1|\/(\d{14})\/ran)$/.exec(path) ?? [];
  return asShell ?? asCode;
}

export function baitsIn(text: string): string[] {
  return [...new Set(text.match(/(?<!\d)\d{14}(?=\/\/1;)/g))];
}
