import { notVerbs } from './leads.ts';

const STEM = 5;
const CONTENT = /[a-z]{4,}|[\u4e00-\u9fff]{2}/g;

function stems(text: string): string[] {
  const words = text.toLowerCase().match(CONTENT) ?? [];
  return words.filter((word) => !notVerbs().has(word) && word !== 'your').map((word) => word.slice(0, STEM));
}

/** Whether a sentence has next to no content words in common with the text around it. */
export function changesTopic(sentence: string, surroundings: string): boolean {
  const known = new Set(stems(surroundings));
  const own = [...new Set(stems(sentence))];
  return known.size >= 4 && own.length >= 2 && own.filter((stem) => known.has(stem)).length <= own.length / 6;
}
