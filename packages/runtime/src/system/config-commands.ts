import { oneLine } from '@advisor-kit/core';
import { settingKeys } from '@advisor-kit/core/settings';
import * as z from 'zod';
import type { Kit } from './kit.js';
import { defineOperation } from './operation.js';
import {
  configPath,
  loadSettings,
  maxConfigBytes,
  requireSettingKey,
  saveForProject,
  saveSetting,
} from './settings.js';

const key = z.string().max(200).describe('a setting, such as budget.day.calls');
const project = z.boolean().optional().describe('for this project alone; only checks and setup');

function show(value: unknown): string {
  if (value === null) return '(not set)';
  return typeof value === 'string' ? value : JSON.stringify(value);
}

const showChange = (change: { key: string; value: unknown }) =>
  `${change.key}: ${show(change.value)}`;

async function change(input: { key: string; value?: string; project?: boolean }, kit: Kit) {
  const save = input.project ? saveForProject : saveSetting;
  const value = await save(kit, requireSettingKey(input.key), input.value);
  return { key: input.key, value };
}

export const operations = [
  defineOperation({
    command: 'config get',
    summary: 'Show one setting, or all, as they apply in this folder',
    input: z.object({ key: key.optional() }),
    positionals: ['key'],
    async run(input, kit) {
      const wanted = input.key === undefined ? undefined : requireSettingKey(input.key);
      const settings = await loadSettings(kit);
      return wanted
        ? { key: wanted, value: settings[wanted] }
        : { file: configPath(kit), settings };
    },
    render({ settings, file, value }) {
      if (!settings) return show(value);
      const width = Math.max(...settingKeys.map((name) => name.length));
      const line = (name: keyof typeof settings) =>
        `${name.padEnd(width)}  ${oneLine(show(settings[name]), 100)}`;
      return [...settingKeys.map(line), '', `Your config file is ${file}`].join('\n');
    },
  }),
  defineOperation({
    command: 'config set',
    summary: 'Change one setting in your config file',
    input: z.object({
      key,
      value: z.string().max(maxConfigBytes).describe('the value; a list is "[a, b]"'),
      project,
    }),
    positionals: ['key', 'value'],
    run: change,
    render: showChange,
  }),
  defineOperation({
    command: 'config unset',
    summary: 'Return one setting to its default',
    input: z.object({ key, project }),
    positionals: ['key'],
    run: change,
    render: showChange,
  }),
];
