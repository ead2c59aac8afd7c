import type { EntryEdit } from '../../agents/plan.js';
import type { Format } from './format.js';

const loaders = {
  json: () => import('./json.js'),
  toml: () => import('./toml.js'),
  yaml: () => import('./yaml.js'),
};

export const loadFormat = async (kind: EntryEdit['kind']): Promise<Format> =>
  (await loaders[kind]()).format;
