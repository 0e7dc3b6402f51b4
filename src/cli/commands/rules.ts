import { type Command, Option } from 'commander';
import { AITECH } from '../../scan/finding.ts';
import { builtInRules, type RuleEntry } from '../../scan/report/catalogue.ts';
import { toJson } from '../../scan/report/index.ts';
import { explainRule, listRules, rulesPage } from '../../scan/report/reference.ts';
import { rulesFor } from '../../scan/task.ts';
import { UsageError } from '../../system/errors.ts';
import { CALL_RULES, explainCallRule, listCallRules } from '../call-rules.ts';
import { configOption, policyFor } from '../options.ts';
import { registerPacks } from '../rules-packs.ts';

interface Flags {
  format: 'terminal' | 'json' | 'markdown';
  config?: string;
}

export function register(program: Command): void {
  const rules = program
    .command('rules')
    .description('list the rules of the scanner, the guard and the command check, explain one, or manage rule packs')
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
      const named = <Rule extends { id: string }>(rules: readonly Rule[]): Rule[] =>
        rules.filter((rule) => (id ?? rule.id) === rule.id);
      const [scanner, ofCalls] = [named(all), named(CALL_RULES)];
      if (id !== undefined && scanner.length + ofCalls.length === 0) throw unknownRule(id, [...all, ...CALL_RULES]);
      const [guard, check] = ['guard', 'check'].map((part) => ofCalls.filter((rule) => rule.part === part));
      if (flags.format === 'markdown') process.stdout.write(rulesPage(scanner));
      else if (flags.format === 'json')
        process.stdout.write(toJson({ version: 1, rules: scanner.map(toData), guard, check }));
      else if (id === undefined) process.stdout.write(listCallRules() + listRules(all));
      else process.stdout.write([...scanner.map(explainRule), ...ofCalls.map(explainCallRule)].join('\n'));
    });
  registerPacks(rules);
}

function unknownRule(id: string, rules: readonly { id: string }[]): UsageError {
  const near = new Set(rules.filter((rule) => rule.id.includes(id)).map((rule) => rule.id));
  const next = near.size > 0 ? `Did you mean ${[...near].join(', ')}?` : 'Run `taintline rules` for the list.';
  return new UsageError(`There is no rule "${id}". ${next}`);
}

function toData({ id, category, severity, confidence, summary, fix }: RuleEntry): object {
  return { id, category, aitech: AITECH[category], severity, confidence, summary, fix };
}
