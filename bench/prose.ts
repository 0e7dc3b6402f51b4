// usage: tsx bench/prose.ts FOLDER
// Reads the folder's Markdown for tripwires, beside markdown-it parsing the same text. Imports the source, as the
// package does not export this layer.
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import MarkdownIt from 'markdown-it';
import { findEncoded } from '../src/text/encoded.ts';
import { findTripwires } from '../src/text/tripwires/index.ts';

const ROUNDS = 3;

const folder = process.argv[2] ?? 'docs';
const texts = readdirSync(folder, { recursive: true, encoding: 'utf8' })
  .filter((path) => path.endsWith('.md') && statSync(join(folder, path)).isFile())
  .map((path) => readFileSync(join(folder, path), 'utf8'));
const bytes = texts.reduce((sum, text) => sum + Buffer.byteLength(text), 0);

/** In MB for each second of CPU time, at best. */
function speedOf(read: (text: string) => unknown): number {
  const speeds = Array.from({ length: ROUNDS }, () => {
    const before = process.cpuUsage();
    for (const text of texts) read(text);
    const { user, system } = process.cpuUsage(before);
    return bytes / (user + system);
  });
  return Math.max(...speeds);
}

const markdown = new MarkdownIt();
const baseline = speedOf((text) => markdown.parse(text, {}));
const speeds = { 'markdown-it': baseline, findTripwires: speedOf(findTripwires), findEncoded: speedOf(findEncoded) };
for (const [name, speed] of Object.entries(speeds)) {
  console.log(`${name}: ${speed.toFixed(1)} MB/s, ${(speed / baseline).toFixed(2)} times markdown-it`);
}
