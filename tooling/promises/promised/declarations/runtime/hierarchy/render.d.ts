import type { PlanView } from './view.js';
export declare function renderStatus(view: PlanView): string;
export declare const renderStart: (view: PlanView) => string;
export declare const renderProgress: (view: PlanView) => string;
