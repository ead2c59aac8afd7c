export * from './conversation.js';
export { omission } from './frames.js';
export type { Row } from './input-box.js';
export { profiledKinds, screenProfile } from './profiles.js';
export * from './read-screen.js';
