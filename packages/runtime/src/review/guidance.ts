// What a project adds to the advisor's brief: from the files on disk, or for a gate from the base.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { formatCount, isAdvisorError } from '@advisor-kit/core';
import { reviewRules } from '@advisor-kit/core/rules/review';
import type { Settings } from '@advisor-kit/core/settings';
import type { Kit } from '../system/kit.js';
import { pathWithin, projectRoot } from '../system/project.js';
import { loadUserSettings, projectFileName } from '../system/settings.js';
import { readAttachment } from '../workspace/files.js';
import type { Revision } from '../workspace/revision.js';

/** The files that say how work is judged. A path starts at the project's root. */
export interface ProjectFiles {
  /** Undefined where there is no such file. */
  read(path: string): Promise<string | undefined>;
  /** The guidance of the settings. */
  guidance(): Promise<string[]>;
}

const maxGuidanceLength = 40_000;

/** A file of that name at the project's root, and in the working folder. */
function pathsOf({ cwd }: Kit, name: string): string[] {
  return [...new Set([name, pathWithin(projectRoot(cwd), join(cwd, name)) ?? name])];
}

export function filesOnDisk(kit: Kit, settings: Settings): ProjectFiles {
  const workspace = projectRoot(kit.cwd);
  const there = { ...kit, cwd: workspace, workspace };
  return {
    read: async (path) =>
      existsSync(join(workspace, path))
        ? (await readAttachment(there, settings, path)).text
        : undefined,
    guidance: async () => settings.guidance,
  };
}

/** The change under review may have written the files on disk. Without a `base` there are none. */
export function filesOfBase(kit: Kit, base: Revision | undefined): ProjectFiles {
  const read = async (path: string) => (base?.paths.includes(path) ? base.read(path) : undefined);
  async function guidance() {
    const texts = [...(await loadUserSettings(kit)).guidance];
    for (const path of pathsOf(kit, projectFileName)) {
      const text = await read(path);
      if (!text) continue;
      const { parseConfig } = await import('../system/config-file.js');
      const { entries } = parseConfig(text, `${path} of the base`);
      const own = entries.find(({ key }) => key === 'guidance')?.value;
      if (Array.isArray(own)) texts.push(...own);
    }
    return texts;
  }
  return { read, guidance };
}

/** Adds the project's guidance files. One that cannot be used warns, and the review goes on. */
export async function withGuidance(
  kit: Kit,
  settings: Settings,
  files = filesOnDisk(kit, settings),
): Promise<Settings> {
  const { guidanceFile } = reviewRules;
  const guidance = [...(await files.guidance())];
  for (const path of pathsOf(kit, guidanceFile)) {
    try {
      const text = (await files.read(path))?.trim() ?? '';
      if (text.length > maxGuidanceLength) {
        kit.warn(
          `Only the first ${formatCount(maxGuidanceLength)} characters of ${path} are used.`,
        );
      }
      if (text.includes('\ufffd')) {
        kit.warn(
          `${path} is not UTF-8 text, so the advisor cannot read some of its letters. Save it as UTF-8.`,
        );
      }
      if (text) guidance.push(text.slice(0, maxGuidanceLength));
    } catch (error) {
      if (!isAdvisorError(error)) throw error;
      kit.warn(`The review goes on without ${guidanceFile}. ${error.message}`);
    }
  }
  return { ...settings, guidance };
}
