import { type RaisedNote } from '../notes.js';
export interface Reply {
    notes: RaisedNote[];
    flaw?: {
        code: 'empty_reply' | 'unreadable_reply' | 'cut_off' | 'not_read';
        message: string;
    };
}
export declare function readReply(reply: string, known?: readonly {
    id: string;
}[]): Reply;
