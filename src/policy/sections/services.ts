import * as z from 'zod/mini';
import type { Section } from '../section.ts';

const domain = z
  .string()
  .check(z.regex(/^[a-z\d-]+(?:\.[a-z\d-]+)*$/, 'Give a domain in lower case, such as api.example.com'));
const place = z.string().check(z.regex(/^[\w.-]+(?:\/\S*)?$/, 'Give a domain and an optional path, without https://'));

export const services = {
  schema: z.strictObject({
    credentials: z
      ._default(z.record(z.string(), z.array(domain)), {})
      .check(z.describe('For each variable that holds a secret, the domains that may receive it.')),
    installers: z
      ._default(z.array(place), [])
      .check(z.describe("Domains, each with an optional path, whose install scripts count as a vendor's own.")),
  }),
  denials: [],
} satisfies Section;
