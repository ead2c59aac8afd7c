import fc from 'fast-check';
import { parse } from 'smol-toml';
import { expect, test } from 'vitest';
import { carriedCodexSettings } from './backend.js';

const locate = (path) => path;

test('a provider survives the command line, whatever its names and values hold', () => {
  const text = fc.string({ unit: 'binary' });
  const key = text.filter((name) => name !== '__proto__');
  const params = fc.dictionary(key, text, { noNullPrototype: true });
  fc.assert(
    fc.property(key, text, params, (id, name, query_params) => {
      const config = { model_provider: id, model_providers: { [id]: { name, query_params } } };
      const { args } = carriedCodexSettings(config, { locate });
      expect(parse(args.filter((arg) => arg !== '-c').join('\n'))).toEqual(config);
    }),
  );
});

test('nothing but provider and log-in settings is carried, and the user’s retries win', () => {
  const house = { base_url: 'http://127.0.0.1/v1', request_max_retries: 4 };
  const config = {
    model_provider: 'house',
    model_providers: { house, unused: { experimental_bearer_token: 'secret' } },
    features: { hooks: true },
    mcp_servers: { files: { command: 'node' } },
    sandbox_mode: 'danger-full-access',
  };
  const { args, env } = carriedCodexSettings(config, { locate });

  expect(env).toEqual({});
  expect(parse(args.filter((arg) => arg !== '-c').join('\n'))).toEqual({
    model_provider: 'house',
    model_providers: { house: { ...house, stream_max_retries: 0 } },
  });
});
