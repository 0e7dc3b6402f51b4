import { type Command, Option } from 'commander';
import { AITECH } from '../../scan/finding.ts';
import { builtInRules, type RuleEntry } from '../../scan/report/catalogue.ts';
import { toJson } from '../../scan/report/index.ts';
import { explainRule, listRules, rulesPage } from '../../scan/report/reference.ts';
import { rulesFor } from '../../scan/task.ts';
import { UsageError } from '../../system/errors.ts';
import { configOption, policyFor } from '../options.ts';
import { registerPacks } from '../rules-packs.ts';

interface Flags {
  format: 'terminal' | 'json' | 'markdown';
  config?: string;
}

export function register(program: Command): void {
  const rules = program
    .command('rules')
    .description("list the scanner's rules, explain one, or manage rule packs")
    .argument('[rule]', 'the rule to explain')
    .addOption(
      new Option('--format <format>', 'markdown is the reference of the built-in rules')
        .choices(['terminal', 'json', 'markdown'])
        .default('terminal'),
    )
    .addOption(configOption())
    .action(async (id: string | undefined, flags: Flags) => {
      const all =
        flags.format === 'markdown'
          ? builtInRules
          : [...new Set([...builtInRules, ...(await rulesFor(await policyFor(flags)))])];
      const chosen = id === undefined ? all : [findRule(id, all)];
      if (flags.format === 'markdown') process.stdout.write(rulesPage(chosen));
      else if (flags.format === 'json') process.stdout.write(toJson({ version: 1, rules: chosen.map(toData) }));
      else process.stdout.write(id === undefined ? listRules(all) : chosen.map(explainRule).join(''));
    });
  registerPacks(rules);
}

function findRule(id: string, rules: readonly RuleEntry[]): RuleEntry {
  const found = rules.find((rule) => rule.id === id);
  if (found) return found;
  const near = rules.filter((rule) => rule.id.includes(id)).map((rule) => rule.id);
  const next = near.length > 0 ? `Did you mean ${near.join(', ')}?` : 'Run `taintline rules` for the list.';
  throw new UsageError(`There is no rule "${id}". ${next}`);
}

function toData({ id, category, severity, confidence, summary, fix }: RuleEntry): object {
  return { id, category, aitech: AITECH[category], severity, confidence, summary, fix };
}
