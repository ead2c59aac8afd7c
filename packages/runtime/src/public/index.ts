export { createKit, type Env, type Kit, projectRoot, userHome } from '../index.js';
