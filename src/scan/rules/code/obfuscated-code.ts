import type { Language } from '../../../effects/vocabulary.ts';
import type { Rule } from '../../rule.ts';

interface Sign {
  languages: Language[];
  pattern: RegExp;
  /** How many different matches it takes. */
  count: number;
  means: string;
}

const SCRIPTS: Language[] = ['javascript', 'typescript'];

/** Minifying is not among them: it makes code small, and leaves its strings and calls in sight. */
const SIGNS: Sign[] = [
  {
    languages: [...SCRIPTS, 'python'],
    pattern: /\b_0x[\da-f]{4,8}\b/g,
    count: 12,
    means: 'its names were replaced by an obfuscator',
  },
  {
    languages: SCRIPTS,
    pattern: /\(!!?\[\]\+\[\]\)[[\]()!+]{200}/g,
    count: 1,
    means: 'it is spelled in brackets alone',
  },
  {
    languages: SCRIPTS,
    pattern: /\beval\(function\((?:\w,){5}\w\)/g,
    count: 1,
    means: 'it unpacks itself and runs the result',
  },
  { languages: ['python'], pattern: /\b(?:__pyarmor__|pyarmor)\(__name__/g, count: 1, means: 'it is encrypted' },
  {
    languages: ['python'],
    pattern: /^(?:#.{0,200}\n)?#.{0,80}coding[:=] ?(?:utf.?7|(?:raw.)?unicode.escape)/gi,
    count: 1,
    means: 'it declares an encoding in which a comment can hold code',
  },
  {
    languages: [...SCRIPTS, 'python'],
    pattern: /\b(?:eval|exec|Function|system|require|__import__)\(b?['"](?:\\x[2-7][\da-f]){8}/g,
    count: 1,
    means: 'it runs plain text that is written as escapes',
  },
];

export const obfuscatedCode: Rule = {
  id: 'obfuscated-code',
  category: 'obfuscation',
  severity: 'high',
  confidence: 'medium',
  summary: 'A script was made unreadable on purpose.',
  fix: 'Ship the source as it was written.',
  *check({ snippets }) {
    for (const { text, language, locate, trigger } of snippets) {
      if (trigger === 'documentation') continue;
      for (const { pattern, count, means } of SIGNS.filter(({ languages }) => languages.includes(language))) {
        const found = new Set(text.match(pattern));
        if (found.size < count) continue;
        const start = text.search(pattern);
        yield { at: locate(start, start + 1), message: `This code cannot be reviewed: ${means}.` };
      }
    }
  },
  examples: {
    flagged: [
      { 'a.js': Array.from({ length: 12 }, (_, index) => `var _0x4f${index + 10}=${index};`).join('') },
      { 'a.py': '# coding: unicode_escape\n# \\x0aprint(1)' },
      { 'a.py': String.raw`exec("\x70\x72\x69\x6e\x74\x28\x31\x29")` },
    ],
    clean: [
      { 'a.min.js': 'var a=0x4f10,b=function(c,d){return c+d};' },
      { 'a.py': '# -*- coding: utf-8 -*-\nMAGIC = b"\\x89\\x50"' },
    ],
  },
};
