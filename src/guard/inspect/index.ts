import { type PolicyInput, resolvePolicy } from '../../policy/schema.ts';
import { UsageError } from '../../system/errors.ts';
import { lazy } from '../../system/lazy.ts';
import { poisoning } from './built-in/poisoning.ts';
import { inspectWith } from './pipeline.ts';
import type { Detector, Inspection, InspectSettings, SourceKind } from './types.ts';

export type {
  Detector,
  DetectorContext,
  Finding,
  Inspection,
  Passage,
  Risk,
  Signal,
  SourceKind,
  Span,
  UncertainSpan,
} from './types.ts';

export interface InspectOptions {
  /** Where the result came from. The default, `unknown`, is as strict as any. */
  source?: SourceKind;
  policy?: PolicyInput;
  /** Run after the built-in detectors. */
  detectors?: readonly Detector[];
  /** The user told the agent to follow this text, so plain instructions in it are expected. */
  mayInstruct?: boolean;
}

const defaults = lazy(() => resolvePolicy());

function settingsFor({ source = 'unknown', policy, detectors, mayInstruct }: InspectOptions): InspectSettings {
  const resolved = policy ? resolvePolicy(policy) : defaults();
  const sources = Object.keys(resolved.inspection.sourceWeights);
  if (!sources.includes(source)) throw new UsageError(`"${source}" is not a source. Use one of ${sources.join(', ')}.`);
  return { source, policy: resolved, detectors, mayInstruct };
}

/** Looks for injected instructions in a tool's result of any shape, and removes or fences them. Only bad options throw. */
export async function inspect(result: unknown, options: InspectOptions = {}): Promise<Inspection> {
  return inspectWith(result, settingsFor(options));
}

/**
 * Looks for poisoning in a tool's definition: its description, and all the text of its schemas. A definition may say how
 * to use its own tool, but not reach for secrets, other tools or the conversation. `content` is the cleaned definition.
 */
export async function inspectTool(
  tool: object,
  options: Pick<InspectOptions, 'policy' | 'detectors'> = {},
): Promise<Inspection> {
  const detectors = [poisoning, ...(options.detectors ?? [])];
  return inspectWith(tool, settingsFor({ ...options, detectors, mayInstruct: true }));
}
