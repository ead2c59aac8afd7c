// The entry that Hermes's plugin catalog needs, for the commit that is on the remote's main branch.
import { badInput } from '@advisor-kit/core';
import { execa } from 'execa';
import { parse } from 'yaml';
import * as z from 'zod';

const subdir = 'packages/adapter-hermes/plugin';

const manifestSchema = z.object({
  name: z.string().regex(/^[a-z0-9_-]{1,64}$/),
  version: z.string().regex(/^\d+\.\d+\.\d+/),
  description: z.string().min(1),
  requires_hermes: z.string().regex(/^>=\d+\.\d+(\.\d+)?$/),
  provides_hooks: z.array(z.string()).nonempty(),
  provides_tools: z.array(z.string()).default([]),
});

/** The catalog takes only https addresses, and never one with a token in it. */
function publicAddress(remote: string): URL {
  const address = remote.replace(/^(?:ssh:\/\/)?git@([^:/]+)[:/]/, 'https://$1/');
  if (!address.startsWith('https://')) {
    throw badInput('no_remote', 'origin is not a hosted repository.', 'Point origin at one.');
  }
  const { host, pathname } = new URL(address);
  return new URL(`https://${host}${pathname.replace(/(\.git)?\/?$/, '')}`);
}

export async function hermesCatalogEntry(cwd: string) {
  async function git(...args: string[]): Promise<string> {
    const { failed, stdout, stderr } = await execa('git', args, { cwd, reject: false });
    if (!failed) return stdout;
    throw badInput('git', `git ${args.join(' ')} failed. ${stderr}`, 'Push main to origin first.');
  }

  const repo = publicAddress(await git('config', 'remote.origin.url'));
  const sha = await git('rev-parse', 'HEAD');
  const pushed = await git('ls-remote', 'origin', 'refs/heads/main');
  if (!pushed.startsWith(sha) || (await git('status', '--porcelain'))) {
    throw badInput(
      'not_pushed',
      "This work tree is not what origin's main branch holds.",
      'Commit and push, then run this again.',
    );
  }

  const manifest = manifestSchema.safeParse(
    parse(await git('show', `${sha}:${subdir}/plugin.yaml`)),
  );
  if (!manifest.success) {
    throw badInput(
      'bad_manifest',
      `The pushed plugin.yaml would not be admitted:\n${z.prettifyError(manifest.error)}`,
      'Correct it, push, and run this again.',
    );
  }
  const { name, version, description, requires_hermes, ...capabilities } = manifest.data;
  return {
    name,
    repo: repo.href,
    sha,
    subdir,
    description,
    maintainer: repo.pathname.split('/')[1],
    tier: 'community',
    category: 'general',
    requires_hermes,
    docs_url: `${repo.href}/blob/${sha}/docs/hosts/hermes.md`,
    version,
    capabilities: { ...capabilities, provides_middleware: [], requires_env: [] },
  };
}
