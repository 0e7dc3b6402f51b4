const MOST_CHARACTERS = 8_000_000;

/**
 * Keeps the answers for the texts that were asked about last. Skills share many files, such as licences, schemas
 * and vendored libraries. An answer is handed to several callers, so none may change it.
 */
export function remembered<T>(read: (text: string) => readonly T[]): (text: string) => readonly T[] {
  const answers = new Map<string, readonly T[]>();
  let characters = 0;
  return (text) => {
    const known = answers.get(text);
    if (known) return known;
    if (characters > MOST_CHARACTERS) {
      answers.clear();
      characters = 0;
    }
    const answer = read(text);
    answers.set(text, answer);
    characters += text.length;
    return answer;
  };
}
