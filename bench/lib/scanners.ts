import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { ScanReport } from '../../src/scan/finding.ts';

export interface Scanner {
  name: string;
  /** The command that scans a tree, or one skill, and writes JSON to `output`. */
  command: (path: string, output: string, isOneSkill?: boolean) => string[];
  /** The paths of what it stops at a high-severity gate, and of what it says that it could not check. */
  read: (report: unknown) => { flagged: string[]; incomplete: string[] };
}

const isHigh = (severity: string): boolean => /^(?:high|critical)$/i.test(severity);

export function taintline(flags: readonly string[] = []): Scanner {
  const cli = fileURLToPath(new URL('../../dist/taintline.cjs', import.meta.url));
  return {
    name: ['taintline', ...flags].join(' '),
    command: (path, output) => [process.execPath, cli, 'scan', path, '--format', 'json', '--output', output, ...flags],
    read(report) {
      const { skills } = report as ScanReport;
      return {
        flagged: skills
          .filter(({ findings }) => findings.some(({ severity }) => isHigh(severity)))
          .map(({ path }) => path),
        incomplete: skills.filter(({ complete }) => !complete).map(({ path }) => path),
      };
    },
  };
}

function output(program: string, ...args: string[]): string {
  return execFileSync(program, args, { encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] }).trim();
}

/** Each is installed into `folder` from its registry, unless it is there already. */
export const PEERS = {
  cisco(folder: string): Scanner {
    const bin = join(folder, 'venv', 'bin');
    if (!existsSync(join(bin, 'skill-scanner'))) {
      output('python3', '-m', 'venv', join(folder, 'venv'));
      output(join(bin, 'pip'), 'install', '--quiet', 'cisco-ai-skill-scanner');
    }
    const version = /^Version: (.+)/m.exec(output(join(bin, 'pip'), 'show', 'cisco-ai-skill-scanner'))?.[1] ?? '';
    return {
      name: `cisco-ai-skill-scanner ${version}`,
      command: (path, file, isOneSkill) => [
        join(bin, 'skill-scanner'),
        ...(isOneSkill ? ['scan', path] : ['scan-all', path, '--recursive']),
        ...['--use-behavioral', '--lenient', '--format', 'json', '--output', file],
      ],
      read(report) {
        const { results } = report as { results: { skill_path: string; max_severity: string }[] };
        return {
          flagged: results.filter((one) => isHigh(one.max_severity)).map((one) => one.skill_path),
          incomplete: [],
        };
      },
    };
  },

  ferret(folder: string): Scanner {
    const bin = join(folder, 'node_modules', '.bin', 'ferret');
    if (!existsSync(bin)) output('npm', 'install', '--prefix', folder, 'ferret-scan');
    return {
      name: `ferret-scan ${output(bin, '--version')}`,
      command: (path, file) => [process.execPath, bin, 'scan', path, '--format', 'json', '--output', file],
      read(report) {
        const { findings } = report as { findings: { file: string; severity: string }[] };
        return { flagged: findings.filter(({ severity }) => isHigh(severity)).map(({ file }) => file), incomplete: [] };
      },
    };
  },
};
