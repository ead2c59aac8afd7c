import type { Operation } from '@advisor-kit/runtime/system/operation';
import { leadOperations } from '../lead/operations.js';
import { inspect } from './inspect.js';
import { ask, pair } from './pair.js';
import { requests, send, verify } from './peer.js';

export const operations: Operation[] = [
  pair,
  ask,
  send,
  requests,
  verify,
  inspect,
  ...leadOperations,
];
