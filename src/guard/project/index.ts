export { type Project, readProject } from './read.ts';
export { storedSurroundings } from './surroundings.ts';
export { effectsOfFile, runsLater } from './written.ts';
