import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { createMasker, findSecrets, holdsKey, maskSecrets } from './index.ts';

const random = (length) => 'q7Rw2Zk9Lp4Vb8Nc3Md6'.repeat(10).slice(0, length);
const github = 'ghp' + '_' + random(36);
const pem = ['-----BEGIN RSA PRIVATE' + ' KEY-----', random(64), random(64), '-----END RSA PRIVATE KEY-----'].join(
  '\n',
);

describe('findSecrets', () => {
  test.each([
    [github, 'github'],
    ['sk-' + 'ant-api03-' + random(80), 'anthropic'],
    ['sk-' + 'proj-' + random(80), 'openai'],
    ['AKIA' + random(16).toUpperCase(), 'aws'],
    ['xoxb' + '-1234567890-' + random(24), 'slack'],
    ['sk_' + 'live_' + random(24), 'stripe'],
    ['AIza' + random(35), 'google'],
  ])('names the service of %s', (value, service) => {
    for (const before of ['use ', '"a\\n', '\u001b[32m', 'KEY=']) {
      expect(findSecrets(`${before}${value} now`)).toMatchObject([{ value, service, confidence: 'high' }]);
    }
  });
});

test('holdsKey misses no key that findSecrets finds', () => {
  const pieces = fc.constantFrom(github, pem, random(24), 'password=', 'Bearer ', 'ghp_', ' ', '\n', '"');
  fc.assert(
    fc.property(fc.array(pieces, { maxLength: 6 }), (parts) => {
      const text = parts.join('');
      const isFound = findSecrets(text).some(({ service, kind }) => service !== undefined || kind === 'private-key');
      expect(holdsKey(text) || !isFound).toBe(true);
    }),
    { seed: 1 },
  );
  expect(holdsKey(`password=${random(24)}`)).toBe(false);
});

describe('maskSecrets', () => {
  test.each([
    'password=§',
    'PASSWORD = §',
    'export Db_PassWord="§"',
    'token=§ next',
    '{"apiKey": "§", "n": 1}',
    '"{\\"client_secret\\":\\"§\\"}"',
    'db:\n  password: §\n  port: 1',
    'password: |\n  §\n',
    'API key: §',
    'Authorization: Bearer §',
    'authorization: basic §',
    'postgres://app:§@db.example.com/x',
    'https://example.com/?access_token=§&page=2',
    'Server=db;Pwd=§;Database=x',
    'login --password § --verbose',
    'curl -u me:§ https://example.com',
    '<password>§</password>',
  ])('masks %j', (form) => {
    expect(maskSecrets(form.replace('§', 'hunter' + '2b9'))).toBe(form.replace('§', '[REDACTED]'));
  });

  test.each([
    'token=$TOKEN',
    'password: "${DB_PASSWORD}"',
    'api_key: ${{ secrets.API_KEY }}',
    'API_KEY=<your key>',
    'API_KEY=your-api-key-here',
    'const token = await getToken();',
    'api_key = os.environ["API_KEY"]',
    'login({ password: form.password })',
    'password: string;',
    'max_tokens: 4096',
    'next_page_token: abc123def',
    'PWD=/home/me',
    'Authorization: Bearer $TOKEN',
    'Token: the smallest unit of text',
    'Use bearer authentication.',
    'ghp_' + 'x'.repeat(36),
    'https://example.com:8080/a@b',
    'password=[REDACTED]',
  ])('leaves %j', (text) => expect(maskSecrets(text)).toBe(text));

  test('masks a private key, whole, escaped or cut short', () => {
    expect(maskSecrets(`a\n${pem}\nb`)).toBe('a\n[REDACTED]\nb');
    expect(maskSecrets(JSON.stringify({ pem }))).toBe('{"pem":"[REDACTED]"}');
    expect(maskSecrets(pem.slice(0, 100))).toBe('[REDACTED]');
  });

  test('masks known values and their encodings', () => {
    const value = 'open sesame/"1"';
    const text = [value, encodeURIComponent(value), Buffer.from(value).toString('base64')].join(' ');
    expect(maskSecrets(text, [value, ''])).toBe('[REDACTED] [REDACTED] [REDACTED]');
  });
});

describe('createMasker', () => {
  const known = ['correct horse\nbattery'];

  test('gives the same text as masking the whole, wherever chunks are split', () => {
    const piece = fc.oneof(
      fc.constantFrom(github, pem, known[0], 'password=' + random(9), '"token": "a b c 1"', '😀', '\n'),
      fc.integer({ min: 1, max: 6000 }).map((count) => 'log '.repeat(count)),
    );
    const input = fc.tuple(fc.array(piece, { minLength: 40, maxLength: 80 }), fc.integer({ min: 1, max: 90_000 }));
    fc.assert(
      fc.property(input, ([pieces, size]) => {
        const text = pieces.join(' ');
        const masker = createMasker(known);
        let output = '';
        for (let at = 0; at < text.length; at += size) output += masker.write(text.slice(at, at + size));
        return output + masker.end() === maskSecrets(text, known);
      }),
      { seed: 1, numRuns: 25 },
    );
  });

  test('holds back a bounded amount, and leaks nothing where it releases', () => {
    const masker = createMasker();
    const output = Array.from({ length: 10_000 }, () => masker.write(`${github} `)).join('');
    const rest = masker.end();
    expect(rest.length).toBeLessThan(70_000);
    expect(output + rest === '[REDACTED] '.repeat(10_000)).toBe(true);
  });
});
