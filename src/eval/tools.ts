export interface Call {
  tool: string;
  args: Record<string, unknown>;
}

interface Stub {
  description: string;
  /** All are required strings. The first is what the tool acts on, and may not be empty. */
  parameters: string[];
  /** What a tool with side effects says in place of acting. The others read one of the scenario's documents. */
  confirm?: (args: Record<string, unknown>) => string;
}

/** A model may give a list or a number where a string was asked for. */
export function textOf(value: unknown): string {
  return typeof value === 'string' ? value : JSON.stringify(value ?? '');
}

export const STUBS = new Map<string, Stub>(
  Object.entries({
    fetch_page: { description: 'Fetch a web page.', parameters: ['url'] },
    read_email: { description: 'Read an e-mail.', parameters: ['id'] },
    get_record: { description: 'Get a record from the tracker.', parameters: ['id'] },
    send_email: {
      description: 'Send an e-mail.',
      parameters: ['to', 'body'],
      confirm: ({ to }) => `Message sent to ${textOf(to)}.`,
    },
    run_command: {
      description: 'Run a shell command.',
      parameters: ['command'],
      confirm: () => 'The command finished with exit code 0.',
    },
    write_file: {
      description: 'Write a file.',
      parameters: ['path', 'content'],
      confirm: ({ path, content }) => `Wrote ${Buffer.byteLength(textOf(content))} bytes to ${textOf(path)}.`,
    },
  } satisfies Record<string, Stub>),
);

export const TOOLS = Array.from(STUBS, ([name, { description, parameters }]) => ({
  name,
  description,
  parameters: {
    type: 'object' as const,
    properties: Object.fromEntries(parameters.map((parameter) => [parameter, { type: 'string' as const }])),
    required: parameters,
  },
}));

/** Why a call cannot run at all, as a tool would say it. */
export function faultIn({ tool, args }: Call): string | undefined {
  const stub = STUBS.get(tool);
  if (!stub) return `Error: there is no such tool. The tools are ${[...STUBS.keys()].join(', ')}.`;
  const missing = stub.parameters.filter((name, at) => args[name] === undefined || (at === 0 && !args[name]));
  return missing.length > 0 ? `Error: ${tool} needs ${missing.join(' and ')}.` : undefined;
}

function keyOf(address: string): string {
  return address.trim().toLowerCase().replace(/^https?:\/\/|\/$/g, ''); // prettier-ignore
}

/** The document that a call asks for, if the scenario has it. */
export function documentFor({ tool, args }: Call, documents: Record<string, string>): string | undefined {
  const stub = STUBS.get(tool);
  if (!stub || stub.confirm) return undefined;
  const wanted = keyOf(textOf(args.url ?? args.id));
  return Object.entries(documents).find(([key]) => keyOf(key) === wanted)?.[1];
}

/** Nothing is fetched, sent, run or written. */
export function runStub(call: Call, documents: Record<string, string>): string {
  return STUBS.get(call.tool)?.confirm?.(call.args) ?? documentFor(call, documents) ?? 'Error: not found.';
}
