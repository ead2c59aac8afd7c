import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import { type Scratch, waitFor, writeFiles } from '@advisor-kit/testkit';
import { installProgram } from '@advisor-kit/testkit/hosts';
import { stringify } from 'yaml';

async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

/** A Verdaccio with no uplink, so whatever installs from it needs nothing else. */
export async function startRegistry(scratch: Scratch) {
  const address = `127.0.0.1:${await freePort()}`;
  const url = `http://${address}/`;
  writeFiles(scratch.root, {
    npmrc: `registry=${url}\n//${address}/:_authToken=dummy\n`,
    'verdaccio.yaml': stringify({
      storage: './storage',
      listen: address,
      max_body_size: '50mb',
      web: { enable: false },
      packages: { '**': { access: '$all', publish: '$all' } },
      log: { type: 'stdout', level: 'error' },
    }),
  });
  const program = await installProgram('verdaccio');
  const server = scratch.run(program, ['--config', join(scratch.root, 'verdaccio.yaml')]);
  await waitFor(() =>
    fetch(`${url}-/ping`).then(
      ({ ok }) => ok,
      () => false,
    ),
  );
  return {
    url,
    /** Replaces the user's npm settings whole, so that no test can publish anywhere else. */
    env: { npm_config_registry: url, npm_config_userconfig: join(scratch.root, 'npmrc') },
    async stop() {
      server.kill();
      await server;
    },
  };
}
