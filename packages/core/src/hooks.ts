/** Set for a session while it has a lead, or anything left to say to its user. */
export const conversationMarker = 'conversation';

/** Every other conversation's hooks end before they load anything. */
export const conversationGates = [
  { marker: conversationMarker, for: 'session_id' },
  { stored: 'review-on' },
] as const;
