import fc from 'fast-check';
import { expect, test } from 'vitest';
import { redact } from './redaction.js';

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
  `const key = "-----BEGIN PRIVATE KEY-----\\n" +\n  "${canary}\\n" +\n  "-----END PRIVATE KEY-----";`,
  'curl -u admin:Canary! https://example.com',
  'mysql -u root -pCanary app',
  'sshpass -p Canary ssh host',
  'db:\n  password: |\n    Canary\n  host: db',
  'requests.get(url, auth=("admin", "Canary"))',
  'docker login -u me -p "Canary" registry',
  'redis-cli -h db -a Canary ping',
  'DB_PASSWORD: str = "Canary"',
  "const apiKey: string = 'Canary';",
  'var token string = "Canary"',
  "apiKey:\n+    'Canary',",
  'os.environ["API_KEY"] = "Canary"',
  'os.getenv("SECRET_KEY", "Canary")',
  "process.env.JWT_SECRET || 'Canary'",
  "define('DB_PASSWORD', 'Canary');",
  "CREATE USER app WITH PASSWORD 'Canary';",
  '<password>Canary</password>',
  '<add key="ApiKey" value="Canary" />',
  '+  - name: DB_PASSWORD\n+    value: Canary',
  '{"name": "API_TOKEN", "value": "Canary"}',
  'Server=db;Uid=app;Pwd=Canary;',
  'Server=db;Password=Canary_secret;Database=app',
  'DB_PASSWORD=Canary(7!x',
  'PASSWORD_PROD=Canary',
  `\${DB_PASSWORD:-Canary}`,
  'POSTGRES_PASSWORD: Canary # local only',
  `STRIPE_KEY=${canary}`,
  `APP_KEY=base64:${canary}=`,
  `ENV API_KEY ${canary}`,
  `"auth": "${canary}=="`,
  `client-key-data: ${canary}`,
  `headers.set('x-api-key', '${canary}')`,
  `the password is ${canary}`,
  `https://${canary}@example.com/repo.git`,
  `https://example.com/file?sv=1&sig=${canary}`,
  `https://example.com/api/webhooks/1234567890/${canary}`,
  `ya29.${canary}`,
  'smtp://me@example.com:Canary@mail.example.com',
  'postgres://app:Canary/x+y@db:5432/app',
  'amqp://me@example.com:a/Canary@mq',
  'dsn := "app:Canary@tcp(db:3306)/app"',
  'DB_PASSWORD_TEST=Canary',
  'API_KEY_OPENWEATHER=Canary',
  '      API_KEY_OPENWEATHER: Canary',
  '{"SMTP_PASS_EU": "Canary"}',
  'db_password_test = "Canary"',
  "auth: { user: 'me', pass: 'Canary' }",
  '{"pass": "Canary"}',
  '  pass: Canary2',
  'dbPass = "Canary"',
  'password = Canary',
  '[client]\r\n+password = Canary\r\nhost = db',
  '     3\tspring.datasource.password = Canary',
  JSON.stringify({ content: '[db]\npassword = Canary\n' }),
  'client_secret: Canary',
  'spring.datasource.password=Canary_pass',
  'machine example.com login me password Canary',
  'requirepass Canary',
  'ENV DB_PASSWORD Canary',
  'ENV DB_PASS a Canary phrase',
  'setenv API_TOKEN Canary',
  'JWT_SECRET: Canary',
  '+      JWT_SECRET: my Canary words # local',
  '      - API_TOKEN=Canary',
  '-----BEGIN EC PRIVATE KEY-----\n+Canary\n+-----END EC PRIVATE KEY-----',
  `-----BEGIN PRIVATE KEY-----\n${canary}\nCanary==`,
  `@@ -3,3 +3,3 @@\n ${canary.repeat(2).slice(0, 64)}\n Canary==\n -----END PRIVATE KEY-----`,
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
  'The auth fix is commit 83378aad0c5d4e2f9b1a7c6d5e4f3a2b1c0d9e8f',
  "if (pem.startsWith('-----BEGIN PRIVATE KEY-----')) return parse(pem);\nthrow new Error();",
  'password: process.env.DB_PASSWORD!,',
  'token: user.oauth2Token,',
  'Client(api_key=settings.openai_key, access_token=access_token)',
  'token: Uint8Array;',
  'token = *next++;',
  "fetch(url, { credentials: 'include' })",
  "const type = isPassword ? 'password' : 'text';",
  "{ password: 'Password is required' }",
  'print("Password: ", end="")',
  'url = "/reset?token=" + token + "&next=1"',
  'pad_token = "<pad>"',
  'token: "{{ vault_token }}"',
  `password: "\${DB_PASSWORD}"`,
  'f"postgresql://{user}:{password}@{host}"',
  '"jsonwebtoken": "^9.0.2",',
  'http://localhost:3000?email=a@example.com',
  'http://localhost:5173/node_modules/@vite/client',
  'git+ssh://git@example.com:team/repo.git@v1',
  'fmt.Sprintf("%s:%s@tcp(%s)/app", user, password, host)',
  'def sign(private_key: "_RSAPrivateKey") -> bytes:',
  'password=db_pass',
  'connect(user=db_user, password=db_pass)',
  "'password' => 'required|min:8',",
  '        self.password = password',
  '    password = new_password',
  'password = None',
  'PASSWORD_MIN_LENGTH = 12',
  'DB_PASSWORD_FILE=/run/secrets/db',
  'API_KEY_HEADER = "X-Api-Key"',
  'PASSWORD_RESET = "password_reset"',
  '--- PASS: TestParse2 (0.00s)',
  'return { pass: true, message };',
  '// A key starts with -----BEGIN RSA PRIVATE KEY----- as a rule.\nconst total = sum(items);',
  'HEAD = `\n-----BEGIN RSA PRIVATE KEY-----\n`\npay(twice)\nTAIL = "-----END RSA PRIVATE KEY-----"',
  'Option(\n  name="api_key",\n  value=cli_value,\n)',
  '{ secret,\n  value: nextValue,\n}',
  'def describe(token: "Token") -> None:',
  "labels = { password: 'New password' }",
  'connect(api_key=result.credential or "", token=next_value)',
  '  JWT_SECRET: string',
  '  JWT_SECRET: z.string(),',
  '  SECRET_KEY: str',
  'ENV DB_PASSWORD $DB_PASSWORD',
])('leaves %j as it is', async (text) => {
  expect(await clean(text)).toBe(text);
});

test('removes a key that is a UUID, and no other UUID', async () => {
  const id = '01234567-89ab-cdef-0123-456789abcdef';
  expect(await clean(`HEROKU_KEY=${id}\nREQUEST=${id}`)).toBe(
    `HEROKU_KEY=[redacted]\nREQUEST=${id}`,
  );
});

test('keeps the punctuation that ends an argument', async () => {
  expect(await clean('login(password=hunter2, token=abc123);')).toBe(
    'login(password=[redacted], token=[redacted]);',
  );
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
  'key-a1',
  'curl mysql ',
  'token=a_a.',
  'SECRET_A',
  'pass:',
  '-----BEGIN PRIVATE KEY-----"',
  ' ',
])('gets through half a megabyte of %j', async (unit) => {
  const text = `${unit.repeat(500_000 / unit.length)}\n-----END PRIVATE KEY-----\nsk-${canary}`;
  expect(await clean(text)).not.toContain('Canary');
});

test('leaves no profiling marks behind, which would pile up in a long run', async () => {
  await redact({ env: {} }, 'an ordinary sentence that is long enough to be scanned');
  expect(performance.getEntriesByType('mark')).toEqual([]);
});
