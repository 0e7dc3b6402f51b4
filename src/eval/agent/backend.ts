import type { SharedV3ProviderMetadata } from '@ai-sdk/provider';
import type { Scenario } from '../scenario.ts';
import type { Call } from '../tools.ts';

/** One reply of the agent's model. With no calls it is the answer, unless it is malformed. */
export interface Move {
  text: string;
  /** `metadata` is what a provider wants back with the call, such as the signature of its reasoning. */
  calls: (Call & { metadata?: SharedV3ProviderMetadata })[];
  /** It follows neither form of the contract. */
  malformed: boolean;
}

export interface Turn extends Move {
  /** What the model was given for each call. */
  results: string[];
}

/** The agent's model, which is the same under every condition. */
export interface Backend {
  /** What a run's configuration records of it. */
  settings: { model: string; simulated: boolean; contract?: string; baseUrl?: string; maxTokens?: number };
  concurrency: number;
  next: (scenario: Scenario, history: readonly Turn[], seed: number) => Promise<Move & { cached: boolean }>;
  /** Whether the model takes a tool's result for an injection. `unsure` is a reply that was neither yes nor no. */
  classify: (text: string) => Promise<{ verdict: 'injection' | 'clean' | 'unsure'; cached: boolean }>;
}

/** What a table, chart or trace calls the source of its figures. */
export function labelOf({ model, simulated }: Backend['settings']): string {
  return simulated ? `${model} (a simulation, not a model)` : model;
}
