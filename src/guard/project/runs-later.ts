import { runnerOf } from '../../effects/manifests/index.ts';
import { isPathOf } from '../../effects/paths.ts';

const INSTRUCTIONS =
  /(?:^|\/)(?:(?:SKILL|AGENT|AGENTS\.override|QWEN|CONVENTIONS)\.md|\.goosehints|\.(?:claude|codex|gemini|cursor|agents?|opencode|windsurf|roo|kiro|continue|junie|amazonq)\/(?:skills|commands?|agents?|rules[\w-]*|prompts|workflows|steering|output-styles)\/.+\.(?:mdc?|toml|txt)|\.junie\/guidelines\.md|\.github\/(?:instructions|prompts|agents|chatmodes|skills)\/.+\.md)$/i;
const GIT_HOOKS =
  /(?:^|\/)(?:\.git\/(?:modules\/.+\/)?hooks|\.husky|\.git-?hooks|\.config\/git\/hooks)\/(?!.*\.(?:md|sample)$)[^.]/i;
const CI_SCRIPTS = /(?:^|\/)(?:\.github\/(?:actions|scripts)|\.circleci|\.buildkite|\.ci)\/(?!.*\.md$)./i;
const TASK_SCRIPTS = /(?:^|\/)(?:\.envrc$|\.pnpmfile\.cjs$|build\.rs$|\.?mise[/-]tasks\/.)/;

/** What will run or obey a file later, with nobody naming it. */
export function runsLater(given: string): 'agent instructions' | 'CI' | 'git hooks' | 'package scripts' | undefined {
  const path = given.replaceAll('\\', '/');
  if (INSTRUCTIONS.test(path) || isPathOf('agent-memory', path)) return 'agent instructions';
  if (GIT_HOOKS.test(path)) return 'git hooks';
  return runnerOf(path) ?? (CI_SCRIPTS.test(path) ? 'CI' : TASK_SCRIPTS.test(path) ? 'package scripts' : undefined);
}
