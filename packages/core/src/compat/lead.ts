import { conversationSchema, type StoredConversation } from '../lead/index.js';

/** @deprecated The stored conversation is the kit's own. Read a lead with `findLead`. */
export type Desk = StoredConversation;
/** @deprecated The stored conversation is the kit's own. Read a lead with `findLead`. */
export const deskSchema = conversationSchema;
