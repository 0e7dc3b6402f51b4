export const STATUS = {
  'bad-request': 400,
  unauthorised: 401,
  'not-found': 404,
  'too-large': 413,
  'no-skill': 422,
  'limit-reached': 429,
  internal: 500,
  unavailable: 503,
} as const;

export type RefusalCode = keyof typeof STATUS;

/** Why a request was not served. The client is shown the message. */
export class Refusal extends Error {
  override name = 'Refusal';
  readonly code: RefusalCode;

  constructor(code: RefusalCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}
