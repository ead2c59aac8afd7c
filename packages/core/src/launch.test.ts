import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { agentMarks } from './agents.js';
import { launchRules } from './generated/launch.js';
import { claudeDenyRules, launchPlan, withoutAgentMarks } from './launch.js';
import { shellWord } from './text.js';

const anyOptions = fc.record({
  form: fc.constantFrom('headless', 'interactive'),
  model: fc.string({ minLength: 1 }),
  effort: fc.constantFrom(null, 'high'),
  tools: fc.constantFrom('read', 'none', { command: 'node', args: ['{model}'] }),
  web: fc.boolean(),
  brief: fc.constantFrom('', 'Mind {model} and {unknown}.'),
  events: fc.boolean(),
  resume: fc.constantFrom(undefined, 'id'),
  denyPaths: fc.array(fc.string()),
});
const after = (args, flag) => args[args.lastIndexOf(flag) + 1];

test('no options give Claude Code a tool that writes, or the user’s extensions', () => {
  fc.assert(
    fc.property(anyOptions, (options) => {
      const { args } = launchPlan({ ...options, vendor: 'claude' });
      const reading = options.tools === 'read' ? ['Read', 'Grep', 'Glob'] : [];
      const web = options.web ? ['WebSearch', 'WebFetch'] : [];
      expect(after(args, '--tools')).toBe([...reading, ...web].join());
      expect(args).toContain('--strict-mcp-config');
      expect(args).toContain(options.tools.command ? '--mcp-config' : '--safe-mode');
      expect(JSON.parse(after(args, '--settings')).disableAllHooks).toBe(true);
      expect(args).toContain(options.model);
      if (options.brief) expect(args).toContain(options.brief);
    }),
  );
});

test('Codex always gets a read-only profile with a denial, before any subcommand', () => {
  fc.assert(
    fc.property(anyOptions, (options) => {
      const { args } = launchPlan({ ...options, vendor: 'codex', extraArgs: ['--oss'] });
      const profile = args.find((arg) => arg.startsWith('permissions.advisor='));
      expect(profile).toMatch(
        options.tools === 'read' ? /":read-only".*="deny"/s : '":root"="deny"',
      );
      expect(args.includes('shell_tool')).toBe(options.tools !== 'read');
      const resume = options.resume ? ['resume', 'id'] : [];
      const ending = options.form === 'headless' ? [...resume, '-'] : [];
      expect(args.slice(args.lastIndexOf('--oss') + 1)).toEqual(ending);
    }),
  );
});

test('denied paths are spelled out for a host', () => {
  expect(claudeDenyRules(['.env', './a/b', '/top', 'keys/', 'c/*.{pem,key}', '!d'])).toEqual(
    ['**/.env', 'a/b', 'top', '**/keys/**', 'c/*.pem', 'c/*.key'].map((glob) => `Read(${glob})`),
  );
});

test('a shell reads every quoted word back unchanged', () => {
  const words = [...fc.sample(fc.string(), 200), 'model[1m]', '~', "it's", 'a\nb', ''];
  const printed = execFileSync('sh', ['-c', `printf '%s\\0' ${words.map(shellWord).join(' ')}`]);
  expect(printed.toString().split('\0').slice(0, -1)).toEqual(words);
});

test('every agent mark is removed, and log-in variables stay', () => {
  const marks = Object.fromEntries(agentMarks.map(({ variable }) => [variable, '1']));
  const kept = { CODEX_HOME: 'a', CODEX_API_KEY: 'b', CLAUDE_CODE_OAUTH_TOKEN: 'c' };
  expect(withoutAgentMarks({ ...marks, ...kept, HERDR_ENV: '1' })).toEqual(kept);
});

test('the rules hold no key that nothing reads, since a misspelt one would drop a restriction', () => {
  const keysOf = (objects) => [...new Set(objects.flatMap(Object.keys))].sort().join();
  const capabilities = Object.values(launchRules.capabilities);
  const grants = capabilities.flatMap(Object.values);
  expect(keysOf(capabilities)).toBe('claude,codex');
  expect(keysOf(grants)).toBe('args,env,headless,interactive,settings,tools');
  expect(keysOf(grants.flatMap(({ settings }) => settings ?? []))).toBe(
    'agent,disableAllHooks,env,outputStyle,permissions',
  );
});
