export { findSecrets, holdsKey } from './find.ts';
export { createMasker, maskSecrets } from './mask.ts';
