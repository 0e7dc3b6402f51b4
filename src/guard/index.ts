export type { Decision } from '../policy/decision.ts';
export type { PolicyInput } from '../policy/schema.ts';
export type { ToolKind } from '../policy/tool-kinds.ts';
export { type Ask, type Guarded, guardFunction, type GuardFunctionOptions } from './function.ts';
export { createGuard } from './guard.ts';
export { inspect, inspectTool } from './inspect/index.ts';
export type * from './inspect/index.ts';
export type { ReviewerModel } from './reviewer/model.ts';
export type * from './types.ts';
