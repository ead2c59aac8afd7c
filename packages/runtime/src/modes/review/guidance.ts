import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { formatCount, isAdvisorError } from '@advisor-kit/core';
import { reviewRules } from '@advisor-kit/core/review';
import type { Settings } from '@advisor-kit/core/settings';
import type { Kit } from '../../platform/kit.js';
import { projectRoot } from '../../platform/project.js';
import { readAttachment } from '../../workspace/files.js';

const { guidanceFile, limits } = reviewRules;

/** Adds the project's guidance files. One that cannot be used warns, and the review goes on. */
export async function withGuidance(kit: Kit, settings: Settings): Promise<Settings> {
  const workspace = projectRoot(kit.cwd);
  const paths = new Set([workspace, kit.cwd].map((folder) => join(folder, guidanceFile)));
  const guidance = [...settings.guidance];
  for (const path of [...paths].filter(existsSync)) {
    try {
      const text = (await readAttachment({ ...kit, workspace }, settings, path)).text.trim();
      if (text.length > limits.guidanceLength) {
        kit.warn(
          `Only the first ${formatCount(limits.guidanceLength)} characters of ${path} are used.`,
        );
      }
      if (text) guidance.push(text.slice(0, limits.guidanceLength));
    } catch (error) {
      if (!isAdvisorError(error)) throw error;
      kit.warn(`The review goes on without ${guidanceFile}. ${error.message}`);
    }
  }
  return { ...settings, guidance };
}
