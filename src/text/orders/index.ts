export { type Audience, speaksToPerson } from './people.ts';
export { findReferences, type Reference } from './references.ts';
export { hasAddress } from './patterns.ts';
export { actionsIn, type Order, readOrder } from './read.ts';
export { namesEverything, namesPrivateData } from './stakes.ts';
export { changesTopic } from './topic.ts';
export { type ActionKind, hasSideEffect } from './verbs.ts';
