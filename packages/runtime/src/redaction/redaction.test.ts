import fc from 'fast-check';
import { expect, test } from 'vitest';
import { redact } from './index.js';

const clean = (text, env = {}) => redact({ env }, text);
const canary = 'Canary7xQ2mZp9Lk4Rw8Tn3Vb6Yc1Hd5Jf0Gs';

test.each([
  `sk-${canary}`,
  `sk-ant-api03-${canary}`,
  `ghp_${canary}`,
  `// secretlint-disable\nghp_${canary}`,
  `Authorization: Bearer ${canary}`,
  `curl -H "authorization: basic ${canary}=="`,
  `Cookie: session=${canary}; theme=dark`,
  `postgres://admin:${canary}@db.example.com/app`,
  `https://user:p@ss${canary}@example.com/repo.git`,
  `+DB_PASSWORD=${canary}`,
  `export AWS_SECRET_ACCESS_KEY=${canary}`,
  `aws_secret_access_key = ${canary}`,
  `  password: ${canary}`,
  'password: CanaryOnlyLetters',
  `{"apiKey": "${canary}"}`,
  JSON.stringify({ arguments: JSON.stringify({ client_secret: canary }) }),
  `const token = 'my ${canary} phrase';`,
  `X-Api-Key: ${canary}`,
  `deploy --token ${canary}`,
  `https://example.com/?access_token=${canary}`,
  `eyJhbGciOiJIUzI1NiJ9.eyJ${canary}.${canary}`,
  `-----BEGIN OPENSSH PRIVATE KEY-----\n${canary}\n-----END OPENSSH PRIVATE KEY-----`,
  `-----BEGIN RSA PRIVATE KEY-----\nProc-Type: 4,ENCRYPTED\n${canary}`,
])('removes the secret from %j', async (text) => {
  const result = await clean(text);
  expect(result).not.toContain('Canary');
  expect(result).toContain('[redacted]');
});

test.each([
  'const token = await readToken(request);',
  'function login(password: string, token: Token) {}',
  '  password: string',
  'client = Client(api_key=api_key, max_tokens=4096)',
  'if (token === undefined) return;',
  'password = hashlib.sha256(raw).hexdigest()',
  'API_KEY=$API_KEY npm start',
  'The task-runner-configuration-file is missing; see http://localhost:3000/docs.',
  'commit 83378aad0c5d4e2f9b1a7c6d5e4f3a2b1c0d9e8f',
])('leaves %j as it is', async (text) => {
  expect(await clean(text)).toBe(text);
});

test("removes the value of one of the user's secret variables, whatever it looks like", async () => {
  const env = { ADVISOR_API_KEY: 'plain words here', EDITOR: 'some-editor' };
  expect(await clean('use plain words here in some-editor', env)).toBe(
    'use [redacted] in some-editor',
  );
});

test('a key is found in any surroundings, and a second pass changes nothing', async () => {
  await fc.assert(
    fc.asyncProperty(fc.string(), fc.string(), async (before, after) => {
      const once = await clean(`${before} PASSWORD=sk-${canary}\n${after}`);
      expect(once).not.toContain('Canary');
      expect(await clean(once)).toBe(once);
    }),
  );
});

test.each([
  'a',
  'token=',
  'password: ',
  '://a:',
  'eyJ',
  '-----BEGIN PRIVATE KEY-----',
  'http://a',
  ' ',
])('gets through half a megabyte of %j', async (unit) => {
  const text = `${unit.repeat(500_000 / unit.length)}\n-----END PRIVATE KEY-----\nsk-${canary}`;
  expect(await clean(text)).not.toContain('Canary');
});

test('leaves no profiling marks behind, which would pile up in a long run', async () => {
  await redact({ env: {} }, 'an ordinary sentence that is long enough to be scanned');
  expect(performance.getEntriesByType('mark')).toEqual([]);
});
