import { HOLE, type FrontEnd, type Language } from '../vocabulary.ts';

/** Loads the front end of a language on first use. */
export function loadFrontEnd(language: Exclude<Language, 'shell'>): Promise<FrontEnd> {
  return Promise.resolve((source, analysis) => {
    if (source.language === language) analysis.gap(source.locate(0, source.text.length), 'syntax');
    return { text: HOLE, from: [] };
  });
}
