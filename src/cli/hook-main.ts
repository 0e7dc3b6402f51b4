export { writePrivate } from '../system/files.ts';
export { answerEvent as main } from './hook-event.ts';
