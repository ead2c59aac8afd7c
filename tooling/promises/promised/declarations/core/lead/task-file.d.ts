export interface TaskEntry {
    title: string;
    under: string[];
    details: string;
    ticked: boolean;
    parent?: number;
}
export declare function parseTaskFile(source: string): TaskEntry[];
