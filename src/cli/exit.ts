export const EXIT = { clean: 0, flagged: 1, usage: 2, incomplete: 3 } as const;
