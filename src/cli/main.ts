export { writePrivate } from '../system/files.ts';
export { runProgram as main } from './program.ts';
