const ACTIONS = ['allow', 'ask', 'deny'] as const;
export type Action = (typeof ACTIONS)[number];

export interface Reason {
  rule: string;
  message: string;
}

export interface Decision {
  action: Action;
  reasons: Reason[];
}

/** One check's verdict. */
export interface Ruling extends Reason {
  action: Action;
}

/** The strictest ruling wins, and every reason is kept, strictest first. */
export function decide(rulings: readonly Ruling[]): Decision {
  const ordered = rulings.toSorted((a, b) => ACTIONS.indexOf(b.action) - ACTIONS.indexOf(a.action));
  return { action: ordered[0]?.action ?? 'allow', reasons: ordered.map(({ rule, message }) => ({ rule, message })) };
}
