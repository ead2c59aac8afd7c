import { conversationMarker } from '@advisor-kit/core/hooks';
import { type HookHandler, placeForMarker } from '@advisor-kit/runtime/adapter';

/** Has Claude Code run its FileChanged hooks whenever this conversation's marker is written. */
export const watchMarker: HookHandler = async ({ session_id, hook_event_name }, kit) => {
  if (typeof session_id !== 'string') return undefined;
  const watchPaths = [await placeForMarker(kit, conversationMarker, session_id)];
  return { output: { hookSpecificOutput: { hookEventName: hook_event_name, watchPaths } } };
};
