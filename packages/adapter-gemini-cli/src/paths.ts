import { join, resolve } from 'node:path';
import { installRules } from '@advisor-kit/core/rules/install';
import { type Env, userHome } from '@advisor-kit/runtime';

export const host = 'gemini-cli';

export const geminiHome = (env: Env): string =>
  resolve(env.GEMINI_CLI_HOME || userHome(env), '.gemini');

/** An extension's hooks run in every folder. Those in the user's settings run only in trusted ones. */
export const extensionFolder = (env: Env): string =>
  join(geminiHome(env), 'extensions', installRules.serverName);
