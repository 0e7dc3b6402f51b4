import type { Message } from './messages.ts';

/** The server behind the proxy. */
export interface Upstream {
  /** What it sends: a message or a batch at a time, unchecked. This ends when the server does. */
  output: AsyncIterable<string>;
  send: (text: string, message: Message) => Promise<void>;
  /** Says that nothing more will be sent. */
  finish: () => void;
  /** Ends the server or the connection, by force if need be. */
  stop: () => Promise<void>;
  /** `reason` continues "The server …". */
  ended: Promise<{ reason: string; exitCode: number }>;
}
