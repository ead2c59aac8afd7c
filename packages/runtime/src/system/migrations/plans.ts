import { type Migrations, unchanged } from './migration.js';

export const migrations: Migrations = { 1: unchanged };
