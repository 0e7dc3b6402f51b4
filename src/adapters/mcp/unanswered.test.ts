import { expect, it, onTestFinished, vi } from 'vitest';
import { trackRequests } from './unanswered.ts';

it('waits for a slow server that logs to its output, once it shows progress or has answered late', () => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const givenUp = [];
  const unanswered = trackRequests(({ id }) => givenUp.push(id));
  const askAndLog = (id) => {
    unanswered.add({ id, method: 'tools/call' });
    unanswered.unreadable({ problem: 'is not JSON', text: 'Working…' });
  };

  askAndLog(1);
  vi.advanceTimersByTime(4000);
  unanswered.extend();
  vi.advanceTimersByTime(4000);
  expect(givenUp).toEqual([]);
  vi.advanceTimersByTime(2000);
  expect(givenUp).toEqual([1]);

  expect(unanswered.take(1)).toBeUndefined();
  askAndLog(2);
  vi.advanceTimersByTime(600_000);
  expect(givenUp).toEqual([1]);
});
