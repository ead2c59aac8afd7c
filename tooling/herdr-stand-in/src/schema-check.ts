import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { repositoryRoot } from '@advisor-kit/testkit';
import { Ajv2020 } from 'ajv/dist/2020.js';
import type { StandIn } from './server.js';
import type { Json } from './session.js';

const path =
  process.env.HERDR_API_SCHEMA ?? join(repositoryRoot, '../shared/public/herdr-api.schema.json');

/** Herdr's schema is not part of this repository. `herdr api schema --json` prints it. */
export const hasApiSchema = existsSync(path);

let ajv: Ajv2020 | undefined;

function partFor(message: Json): string {
  if (message.method) return 'request';
  if (message.event) return message.event.includes('.') ? 'subscription_event' : 'event';
  return message.error ? 'error_response' : 'success_response';
}

/** The messages to and from this stand-in that Herdr's own schema rejects. */
export function schemaViolations({ requests, responses }: StandIn): string[] {
  ajv ??= new Ajv2020({ strict: false, validateFormats: false }).addSchema(
    JSON.parse(readFileSync(path, 'utf8')),
    'herdr',
  );
  const lines = new Set([...requests, ...responses].map((message) => JSON.stringify(message)));
  return [...lines].filter((line) => {
    const message = JSON.parse(line);
    return !ajv?.validate(`herdr#/schemas/${partFor(message)}`, message);
  });
}
