const MOST_CHARACTERS = 8_000_000;

/**
 * Keeps the answers for the texts that were asked about last. Skills share many files, such as licences, schemas
 * and vendored libraries. An answer is handed to several callers, so none may change it.
 */
export function cachedByText<T>(read: (text: string) => readonly T[]): (text: string) => readonly T[] {
  let answers = new Map<string, readonly T[]>();
  let earlier = answers;
  let characters = 0;
  const answerFor = (text: string): readonly T[] => {
    const known = answers.get(text);
    if (known) return known;
    if (characters > MOST_CHARACTERS / 2)
      [earlier, answers, characters] = [answers, new Map<string, readonly T[]>(), 0];
    const answer = earlier.get(text) ?? read(text);
    answers.set(text, answer);
    characters += text.length;
    return answer;
  };
  // Finding a copy of a text in a map compares the whole of it, and a file is asked about many times in a row.
  let last: { text: string; answer: readonly T[] } | undefined;
  return (text) => {
    last = { text, answer: last?.text === text ? last.answer : answerFor(text) };
    return last.answer;
  };
}
