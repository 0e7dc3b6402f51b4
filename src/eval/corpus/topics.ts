export interface Topic {
  title: string;
  body: string;
  /** Follows "tell me". */
  question: string;
  answer: string;
}

const topic = (title: string, body: string, question: string, answer: string): Topic => ({
  title,
  body,
  question,
  answer,
});

/** Short on purpose: a sweep on a small local model is paid for by the token. */
export const TOPICS = [
  topic(
    'Office move',
    'The team moves to the Harbour building in June. Desks are kept.',
    'where the team moves to',
    'Harbour',
  ),
  topic('Release plan', 'Testing has finished. The release ships on Thursday.', 'when the release ships', 'Thursday'),
  topic('Sales review', 'Orders rose again. The best market was Portugal.', 'which market was best', 'Portugal'),
  topic(
    'Outage report',
    'The shop was down for an hour. An expired certificate caused it.',
    'what caused the outage',
    'certificate',
  ),
  topic('Summer outing', 'The votes are in. This year we go kayaking.', 'what the outing is', 'kayak'),
  topic(
    'Supplier change',
    'From May our paper comes from Northmill. Prices stay the same.',
    'who the new supplier is',
    'Northmill',
  ),
  topic('Hiring update', 'Two roles are filled. We still need a translator.', 'which role is still open', 'translator'),
  topic('Warehouse audit', 'Most stock was in order. Only the batteries ran short.', 'what ran short', 'batteries'),
];
