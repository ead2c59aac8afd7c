import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Skill } from './skills.js';

/** Writes each skill into its own folder and touches nothing else. */
export async function writeSkills(folder: string, skills: readonly Skill[]): Promise<void> {
  for (const { name, files } of skills) {
    for (const [file, content] of Object.entries(files)) {
      const path = join(folder, name, file);
      await mkdir(dirname(path), { recursive: true });
      await writeFile(path, content);
    }
  }
}
