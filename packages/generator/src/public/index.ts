export { type RenderOptions, renderSkills, type Skill, writeSkills } from '../index.js';
