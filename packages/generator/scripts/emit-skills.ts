// Renders the committed skills from the default settings, whatever this machine's config says.
import { rmSync } from 'node:fs';
import { renderSkills, writeSkills } from '../src/skills.js';

const skills = renderSkills();
rmSync('skills', { recursive: true, force: true });
await writeSkills('skills', skills);
console.log(`Wrote skills/: ${skills.map(({ name }) => name).join(', ')}`);
