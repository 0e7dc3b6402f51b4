import type { FrontEnd, Language } from '../vocabulary.ts';
import { frontEnd } from './machine/run.ts';

/** Loads the front end of a language, with its tables. */
export async function loadFrontEnd(language: Exclude<Language, 'shell'>): Promise<FrontEnd> {
  switch (language) {
    case 'powershell':
      return frontEnd((await import('../powershell/dialect.ts')).powershell());
    case 'python':
      return frontEnd((await import('./python/dialect.ts')).python());
    case 'javascript':
    case 'typescript':
      return frontEnd((await import('./javascript/dialect.ts')).javascript());
    default:
      return (await import('../tokens/index.ts')).tokenFrontEnd;
  }
}
