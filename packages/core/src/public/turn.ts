export { type Conversation, conversationId, type ToolCall, type Turn } from '../turn/index.js';
