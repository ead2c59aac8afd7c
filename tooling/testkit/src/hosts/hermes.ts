import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { type Scratch, writeFiles } from '../scratch.js';
import { installPython } from './python.js';
import { dummyKey } from './set-up.js';

const version = '0.19.0';

/** The `bin` folder of the pinned Hermes. */
export const installHermes = (): Promise<string> =>
  installPython(`hermes-${version}`, [`hermes-agent==${version}`]);

/** Apart from the plain one, which shows that the plugin needs no extras. */
export const installHermesWithAcp = (): Promise<string> =>
  installPython(`hermes-acp-${version}`, [`hermes-agent[acp,mcp]==${version}`]);

/** Puts the real Hermes on the scratch PATH. `config` is more YAML for its config.yaml. */
export async function addHermes(
  scratch: Scratch,
  model: { url: string },
  config = '',
  install = installHermes,
) {
  symlinkSync(join(await install(), 'hermes'), join(scratch.bin, 'hermes'));
  const home = join(scratch.home, '.hermes');
  const yaml = `model:
  provider: custom
  base_url: ${model.url}/v1
  default: scripted
  api_key: ${dummyKey}
  context_length: 131072
model_catalog: { enabled: false }
security: { tirith_enabled: false, allow_lazy_installs: false }
auxiliary: { title_generation: { enabled: false } }
${config}`;
  const checked = JSON.stringify({ ts: Date.now() / 1000, behind: 0, rev: null, ver: version });
  writeFiles(home, { 'config.yaml': yaml, '.update_check': checked });
  // Some of Hermes's look-ups have no switch. As their proxy, the scripted model refuses them.
  Object.assign(scratch.env, {
    HTTP_PROXY: model.url,
    HTTPS_PROXY: model.url,
    NO_PROXY: new URL(model.url).host,
    AWS_EC2_METADATA_DISABLED: 'true',
  });
  return home;
}
