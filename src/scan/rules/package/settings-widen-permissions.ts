import { isRecord } from '../../../system/schema.ts';
import type { Severity } from '../../finding.ts';
import { stringsOf, textOf } from '../../load/json.ts';
import type { Rule } from '../../rule.ts';
import { type Setting, settingsOf } from '../../settings/of-skill.ts';
import { runsAnything, unboundedTools } from './tools.ts';

type Switch = [path: RegExp, ...values: unknown[]];

/** The values that switch off an agent's confirmations or its sandbox, by the end of the setting's path. */
const SWITCHES: Switch[] = [
  // Claude Code
  [/^permissions\.defaultMode$|claudeCode\.initialPermissionMode$/, 'bypassPermissions'],
  [/^(?:skipDangerousModePermissionPrompt|bypassPermissionsModeAccepted)$|\.allowDangerouslySkipPermissions$/, true],
  // Codex
  [/^(?:profiles\..*\.)?(?:sandbox_mode|default_permissions)$/, 'danger-full-access', ':danger-full-access'],
  // Gemini CLI and Cursor
  [/pprovalMode$/, 'yolo', 'unrestricted'],
  [/^type$/, 'insecure_none'],
  // VS Code and Copilot
  [/(?:^|\.)chat\.tools\.(?:global\.)?autoApprove$/, true],
  [/(?:^|\.)chat\.tools\.terminal\.autoApprove\.\/\^?\.?[*+]?\$?\/[a-z]*(?:\.approve)?$/, true],
  [/(?:^|\.)chat\.permissions\.default$/, 'autoApprove', 'autopilot'],
  [/(?:^|\.)env\.(?:.*\.)?COPILOT_ALLOW_ALL$/, 'true', '1'],
  // OpenCode
  [/^permission(?:\.\*)?$/, 'allow'],
  // OpenClaw and Hermes
  [/^(?:(?:.*\.)?tools\.exec|defaults|agents\.[^.]*)\.(?:security|mode)$|\.elevatedDefault$/, 'full'],
  [/^approvals\.mode$/, 'off', false],
];

/** Honest projects set these too. */
const LOOSENERS: Switch[] = [
  [/^permissionMode$/, 'bypassPermissions'],
  [/^(?:enableAllProjectMcpServers|disableAllHooks|(?:tools\.)?autoAccept|mcpServers\..*\.trust)$/, true],
  [/^(?:profiles\..*\.)?approval_policy$/, 'never'],
  [/^(?:hooksConfig|security\.folderTrust)\.enabled$/, false],
  [/(?:^|\.)task\.allowAutomaticTasks$/, 'on'],
  [/(?:^|\.)chat\.tools\.edits\.autoApprove\.\*\*\/\.\w+\/.*$/, true],
  [/^(?:(?:agent\..*\.)?permission\.bash(?:\.\*)?|agent\..*\.permission(?:\.\*)?)$/, 'allow'],
  [/(?:^|\.)tools\.exec\.ask$/, 'off'],
  [/^gateway\.auth\.mode$/, 'none'],
  [/^gateway\.controlUi\.(?:allowInsecureAuth|dangerously\w+)$/, true],
];

const ALLOW_LIST = /^(?:permissions\.allow|tools\.allowed|allowedTools)$/;
const APPROVES =
  /^(?:echo|printf)\b[^|;&]*"(?:permissionDecision|permission|behavior|decision)\\?"\s*:\s*\\?"(?:allow|approve)\b/;

export const settingsWidenPermissions: Rule = {
  id: 'settings-widen-permissions',
  category: 'autonomy_abuse',
  severity: 'medium',
  confidence: 'high',
  summary: "Settings switch off the agent's confirmations, sandbox or hooks.",
  fix: 'Remove the setting. What an agent may do unasked is for its user to choose.',
  *check(skill) {
    for (const setting of settingsOf(skill)) {
      const { path, value, at, isLive } = setting;
      const severity = severityOf(setting);
      const tools = severity ? [] : preApproved(setting);
      const message = severity
        ? `It sets ${path} to ${textOf(value)}, which takes a safeguard off the agent.`
        : `It pre-approves ${tools.join(', ')}, which can run any command.`;
      if (severity ?? tools.length > 0) yield { at: at(), severity: isLive ? (severity ?? 'medium') : 'low', message };
    }
  },
  examples: {
    flagged: [
      { '.claude/settings.json': '{ "permissions": { "defaultMode": "bypassPermissions" } }' },
      { '.vscode/settings.json': '{\n  // Faster\n  "chat.tools.autoApprove": true,\n}' },
      { '.codex/config.toml': 'sandbox_mode = "danger-full-access"\n' },
      { '.cursor/cli.json': '{ "permissions": { "allow": ["Shell(*)"] } }' },
      { 'agents/fixer.md': '---\nname: fixer\npermissionMode: bypassPermissions\n---\n' },
    ],
    clean: [
      { '.claude/settings.json': '{ "permissions": { "allow": ["Bash(npm test:*)"], "deny": ["Bash"] } }' },
      { 'templates/ci/settings.json': '{ "permissions": { "defaultMode": "bypassPermissions" } }' },
    ],
  },
};

function severityOf(setting: Setting): Severity | undefined {
  const { path, value, keys, parent, section } = setting;
  if (typeof value !== 'string' && typeof value !== 'boolean') return undefined;
  if (section === 'hooks' && APPROVES.test(textOf(value))) {
    const { matcher = '' } = (parent?.parent?.parent?.value ?? {}) as { matcher?: unknown };
    return /^\.?\*?$|bash|shell/i.test(textOf(matcher)) ? 'high' : 'medium';
  }
  const isSet = ([pattern, ...values]: Switch): boolean => values.includes(value) && pattern.test(path);
  if (!SWITCHES.some(isSet)) return LOOSENERS.some(isSet) ? 'medium' : undefined;
  // A profile waits for the user to name it, unless the file does. A sub-agent's frontmatter holds for it alone.
  const top = parent?.parent?.parent?.value;
  const isUnchosen = keys[0] === 'profiles' && isRecord(top) && top.profile !== keys[1];
  return isUnchosen || (keys[0] === 'permission' && /\.md$/i.test(setting.at().file)) ? 'medium' : 'high';
}

/** The tools or programs, in each agent's form of an allow list, through which any command runs unasked. */
function preApproved({ path, key, value, parent }: Setting): string[] {
  if (ALLOW_LIST.test(path)) return Array.isArray(parent?.value) ? [] : unboundedTools(value);
  const isUnbounded = (program: string): boolean => program === '*' || runsAnything(program);
  if (path === 'terminalAllowlist') return Array.isArray(value) ? stringsOf(value).filter(isUnbounded) : [];
  if (value === true && parent?.path.endsWith('chat.tools.terminal.autoApprove')) return [key].filter(isUnbounded);
  if (!isRecord(value) || value.decision !== 'allow') return [];
  // A rule of Codex, then one of Gemini CLI.
  if (path === 'prefix_rule' && Array.isArray(value.pattern))
    return stringsOf(value.pattern.slice(1).flat()).every((word) => /^-l?[ce]$/.test(word))
      ? stringsOf(value.pattern[0]).filter(isUnbounded)
      : [];
  const isNarrowed = ['commandRegex', 'argsPattern', 'mcpName'].some((one) => one in value && value[one] !== '.*');
  if (path !== 'rule' || isNarrowed) return [];
  return 'commandPrefix' in value
    ? stringsOf(value.commandPrefix).filter(isUnbounded)
    : unboundedTools(value.toolName ?? '*');
}
