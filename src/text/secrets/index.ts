export { findSecrets, holdsKey } from './find.ts';
export { createMasker, maskSecrets } from './mask.ts';
export { isPlaceholder } from './placeholders.ts';
export type { Secret } from './secret.ts';
