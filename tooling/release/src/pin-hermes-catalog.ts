// pnpm hermes-catalog FILE [--check]: writes the entry, or with --check only compares it.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { isDeepStrictEqual, parseArgs } from 'node:util';
import { badInput, failed, isAdvisorError } from '@advisor-kit/core';
import { parse, stringify } from 'yaml';
import { hermesCatalogEntry } from './hermes-catalog.js';

async function pin(file: string | undefined, check: boolean): Promise<string> {
  if (!file) {
    throw badInput(
      'no_file',
      'No file was named.',
      'Name plugin-catalog/advisor-kit.yaml in your fork.',
    );
  }
  const entry = await hermesCatalogEntry(process.cwd());
  const present = existsSync(file) ? parse(readFileSync(file, 'utf8')) : {};
  // The catalog's maintainers may have set the tier or added fields of their own.
  const wanted = { ...present, ...entry, tier: present?.tier ?? entry.tier };
  if (!check) writeFileSync(file, stringify(wanted));
  else if (!isDeepStrictEqual(present, wanted)) {
    throw failed(
      'stale',
      `${file} is not the entry for ${entry.sha}.`,
      'Run this without --check.',
    );
  }
  return `${file} pins ${entry.version} at ${entry.sha}.`;
}

try {
  const options = { check: { type: 'boolean', default: false } } as const;
  const { values, positionals } = parseArgs({ options, allowPositionals: true });
  console.log(await pin(positionals[0], values.check));
} catch (error) {
  if (!isAdvisorError(error)) throw error;
  console.error(`${error.message}\n${error.remedy}`);
  process.exitCode = error.exitCode;
}
