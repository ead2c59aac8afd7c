import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createKit } from '@advisor-kit/runtime';
import { defineDocuments } from '@advisor-kit/runtime/system/documents';
import { repositoryRoot } from '@advisor-kit/testkit';
import { useScratch } from '@advisor-kit/testkit/vitest';
import { expect, test } from 'vitest';
import * as z from 'zod';
import { deliveryStore } from './connect.js';

test('an attempt that 0.1.0 stored keeps every field, and its count under the new name', async () => {
  const kit = createKit({ env: useScratch().env, warn: (text) => expect.fail(text) });
  const sample = join(
    repositoryRoot,
    'tooling/promises/fixtures/0.1.0/state/herdr-deliveries',
    '_config_herdr_herdr_sock_sender_lead_lead-fa94bd.eace00660358e774.json',
  );
  const files = defineDocuments({ name: 'herdr-deliveries', version: 1, schema: z.unknown() });
  cpSync(sample, files.path(kit, 'herdr socket key'));
  const { data } = JSON.parse(readFileSync(sample, 'utf8'));
  const { witnessed, ...mark } = data.mark;
  expect(witnessed).toBe(0);
  expect(await deliveryStore(kit, 'socket').read('key')).toEqual({
    ...data,
    mark: { ...mark, inTranscript: 0 },
  });
});
