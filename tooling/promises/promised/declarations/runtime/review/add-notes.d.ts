import { type Note } from '../../core/review/index.js';
import type { Conversation } from '../../core/turn/index.js';
import type { Kit } from '../kit.js';
export declare function addNotes(kit: Kit, conversation: Conversation, given: readonly Pick<Note, 'severity' | 'text' | 'state'>[], { source, scope }: {
    source: string;
    scope?: string;
}): Promise<Note[]>;
export declare function testNote(typed?: string, text?: string): Pick<Note, 'severity' | 'text' | 'state'>;
