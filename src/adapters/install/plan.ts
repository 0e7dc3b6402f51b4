import { UsageError } from '../../system/errors.ts';
import type { Agent } from '../hooks/hosts/index.ts';
import { hasHooks, NOT_ON_WINDOWS, planHooks, planHooksRemoval, type Scope } from './hooks.ts';
import { planOpenClaw, planOpenClawRemoval } from './openclaw.ts';
import { planPlugin, planPluginRemoval } from './plugins.ts';
import type { SettingsChange } from './settings.ts';

/** `program` is how the host should start Taintline, where this installation's own path will not do. */
export function planInstall(agent: Agent, scope: Scope, program?: string): SettingsChange[] {
  if (process.platform === 'win32') throw new UsageError(NOT_ON_WINDOWS);
  if (hasHooks(agent)) return [planHooks(agent, scope, program)];
  return [planPlugin(agent, scope, program), ...(agent === 'openclaw' ? planOpenClaw() : [])];
}

export function planUninstall(agent: Agent, scope: Scope): SettingsChange[] {
  if (hasHooks(agent)) return [planHooksRemoval(agent, scope)];
  return [planPluginRemoval(agent, scope), ...(agent === 'openclaw' ? planOpenClawRemoval() : [])];
}
