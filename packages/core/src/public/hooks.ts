export { conversationGates, conversationMarker, hookRules } from '../hooks/index.js';
