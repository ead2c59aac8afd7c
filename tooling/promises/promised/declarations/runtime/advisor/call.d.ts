import { type Problem, type Usage } from '../../core/index.js';
import type { Pairing } from '../../core/models/index.js';
import { type Settings } from '../../core/settings/index.js';
import type { Backend, BackendRequest, BackendSession } from '../backends/backend.js';
import { type CallAccount } from '../budget/reserve.js';
import type { Kit } from '../kit.js';
export type Advisor = Omit<Pairing, 'via'> & {
    via: string;
    backend?: Backend;
    switchWith?: string;
};
export interface AdvisorCall extends Pick<CallAccount, 'mode' | 'run' | 'runCaps'>, Pick<BackendRequest, 'prompt' | 'timeoutMs' | 'maxToolCalls'> {
    brief: string;
    session?: BackendRequest['session'];
    tools?: 'none';
}
export interface CallFailure extends Problem {
    resetsAt?: string;
}
export type CallResult = {
    advisor: Advisor;
    usage: Usage;
    durationMs: number;
} & ({
    ok: true;
    text: string;
    session?: BackendSession;
} | {
    ok: false;
    failure: CallFailure;
});
export declare const describeCall: (call: {
    model: string;
    durationMs: number;
} & Usage) => string;
export declare function callAdvisor(kit: Kit, settings: Settings, advisor: Advisor, call: AdvisorCall): Promise<CallResult>;
