export const TOOL_KINDS = ['none', 'read', 'fetch', 'send', 'write', 'delete', 'pay', 'access', 'run'] as const;
export type ToolKind = (typeof TOOL_KINDS)[number];

export const RESULT_SOURCES = ['web', 'api', 'upload', 'database', 'workspace', 'skill', 'unknown'] as const;
