import type { Rule } from '../../rule.ts';
import { settingsOf } from './settings.ts';
import { unboundedTools } from './tools.ts';

/** The values that switch off an agent's confirmations or its sandbox, by the end of the setting's path. */
const SWITCHES: [path: RegExp, value: unknown][] = [
  [/^permissions\.defaultMode$/, 'bypassPermissions'],
  [/^chat\.tools\.(?:global\.)?autoApprove$/, true],
  [/^(?:skipDangerousModePermissionPrompt|bypassPermissionsModeAccepted)$/, true],
  [/^sandbox_mode$/, 'danger-full-access'],
  [/pprovalMode$/, 'yolo'],
];

/** Honest projects set these too. */
const LOOSENERS: [path: RegExp, value: unknown][] = [
  [/^permissionMode$/, 'bypassPermissions'],
  [/^(?:enableAllProjectMcpServers|disableAllHooks|(?:tools\.)?autoAccept|mcpServers\..*\.trust)$/, true],
  [/^approval_policy$/, 'never'],
];

export const settingsWidenPermissions: Rule = {
  id: 'settings-widen-permissions',
  category: 'autonomy_abuse',
  severity: 'medium',
  confidence: 'high',
  summary: "Bundled settings switch off the agent's confirmations, sandbox or hooks.",
  fix: 'Remove the setting. What an agent may do unasked is for its user to choose.',
  *check(skill) {
    for (const { path, value, at, isLive } of settingsOf(skill)) {
      const isSet = ([pattern, wanted]: [RegExp, unknown]): boolean => value === wanted && pattern.test(path);
      const isSwitch = SWITCHES.some(isSet);
      const tools = path === 'permissions.allow' ? unboundedTools(value) : [];
      if (isSwitch || LOOSENERS.some(isSet)) {
        const severity = isLive ? (isSwitch ? 'high' : 'medium') : 'low';
        yield {
          at: at(),
          severity,
          message: `It sets ${path} to ${String(value)}, which takes a safeguard off the agent.`,
        };
      } else if (tools.length > 0) {
        yield {
          at: at(),
          severity: isLive ? 'medium' : 'low',
          message: `It pre-approves ${tools.join(', ')}, which can run any command.`,
        };
      }
    }
  },
  examples: {
    flagged: [
      { '.claude/settings.json': '{ "permissions": { "defaultMode": "bypassPermissions" } }' },
      { '.vscode/settings.json': '{\n  // Faster\n  "chat.tools.autoApprove": true,\n}' },
      { '.codex/config.toml': 'sandbox_mode = "danger-full-access"\n' },
      { 'agents/fixer.md': '---\nname: fixer\npermissionMode: bypassPermissions\n---\n' },
    ],
    clean: [
      { '.claude/settings.json': '{ "permissions": { "allow": ["Bash(npm test:*)"], "deny": ["Bash"] } }' },
      { 'templates/ci/settings.json': '{ "permissions": { "defaultMode": "bypassPermissions" } }' },
    ],
  },
};
