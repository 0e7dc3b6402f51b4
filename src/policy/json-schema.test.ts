import { format, resolveConfig } from 'prettier';
import { expect, test } from 'vitest';
import * as z from 'zod/mini';
import { policySchema } from './schema.ts';

const PATH = 'docs/policy.schema.json';

test('the JSON Schema of the policy file is current', async () => {
  // Editors' YAML support knows draft 7 best.
  const schema = { title: 'Taintline policy', ...z.toJSONSchema(policySchema, { io: 'input', target: 'draft-7' }) };
  const text = await format(JSON.stringify(schema), { ...(await resolveConfig(PATH)), filepath: PATH });
  await expect(text).toMatchFileSnapshot(`../../${PATH}`, 'Run `npm run docs:schema`.');
});
