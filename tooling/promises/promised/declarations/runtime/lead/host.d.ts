import type { Driver } from '../../core/lead/index.js';
import type { Worker } from '../../core/models/index.js';
import type { Conversation } from '../../core/turn/index.js';
import type { Kit } from '../kit.js';
import type { LeadView } from './view.js';
export interface LeadTarget {
    conversation: Conversation;
    driver: Driver;
    aliases?: string[];
    cwd?: string;
    worker?: Worker;
}
export interface LeadHost {
    locate(kit: Kit, wanted: {
        pane?: string;
        session?: string;
    }): Promise<LeadTarget | undefined>;
    launch(kit: Kit, lead: LeadView, options: {
        foreground: boolean;
    }): Promise<string | undefined>;
    wake?(kit: Kit, lead: LeadView): Promise<string | undefined>;
}
