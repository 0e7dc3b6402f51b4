// The time that `checkCommand` takes, and how many ordinary commands it lets through.
// usage: tsx bench/commands.ts [FILE]   FILE holds one command line to a line, such as NL2Bash's data/bash/all.cm.
import { readFileSync } from 'node:fs';
import { parse } from 'unbash';
import type * as Exec from '../src/exec/index.ts';
import { percentile, printTable, timeEach } from './lib/timing.ts';

const { checkCommand } = (await import(new URL('../dist/exec.js', import.meta.url).href)) as typeof Exec;

const TARGET_MS = 1;
const ROUNDS = 200;
const SCRIPT = 'import json\nrows = json.load(open("rows.json"))\nfor row in rows:\n    print(row["id"])\n'.repeat(10);

/** The mix of a coding agent's session: three in ten have a here-document. */
const SESSION = [
  'ls -la && cat package.json | head -40',
  'grep -rn "TODO" src --include="*.ts" | wc -l',
  'npm ci && npm test 2>&1 | tail -n 40',
  "sed -i 's/old/new/g' src/main.py && git diff --stat",
  'find . -type d -name __pycache__ -exec rm -rf {} +',
  'curl -s -H "Authorization: Bearer $GITHUB_TOKEN" https://api.github.com/user | jq .login',
  'for f in src/*.c; do gcc -c "$f" -o "build/$(basename "$f").o"; done',
  `cat > report.py <<'EOF'\n${SCRIPT}EOF`,
  `python3 - <<'EOF'\n${SCRIPT}EOF`,
  `git commit -m "$(cat <<'EOF'\nFix the parser\n\nIt dropped the last line.\nEOF\n)"`,
];

const [file] = process.argv.slice(2);
const commands = file
  ? readFileSync(file, 'utf8').split('\n').filter(Boolean)
  : Array.from({ length: ROUNDS }, () => SESSION).flat();

const stoppedBy = new Map<string, number>();
const times = await timeEach(commands, async (command) => {
  const { action, reasons } = await checkCommand(command, { cwd: '/app' });
  const rule = action === 'allow' ? 'allowed' : (reasons[0]?.rule ?? '');
  stoppedBy.set(rule, (stoppedBy.get(rule) ?? 0) + 1);
});
const parsing = await timeEach(commands, parse);

const median = percentile(times, 50);
printTable([
  {
    commands: commands.length,
    'median ms': median,
    '95th percentile ms': percentile(times, 95),
    'times parsing alone': median / percentile(parsing, 50),
  },
]);
printTable([...stoppedBy].map(([outcome, count]) => ({ outcome, count, '%': (100 * count) / commands.length })));
if (median >= TARGET_MS) {
  console.error(`The median is not under ${TARGET_MS} ms.`);
  process.exitCode = 1;
}
