import type { Kit } from '../kit.js';
type Home = Pick<Kit, 'home'>;
export declare function placeForMarker({ home }: Home, marker: string, key: string): Promise<string>;
export declare function setMarker(kit: Home, marker: string, key: string): Promise<void>;
export declare const clearMarker: ({ home }: Home, marker: string, key: string) => Promise<void>;
export declare const hasMarker: ({ home }: Home, marker: string, key: string) => boolean;
export {};
