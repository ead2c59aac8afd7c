// Gathers templates/ into one JSON file, so that a bundle carries them without reading the disk.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const templates = readdirSync('templates', { recursive: true, encoding: 'utf8' })
  .filter((path) => path.endsWith('.hbs'))
  .sort()
  .map((path) => [path.replace(/\.hbs$/, ''), readFileSync(join('templates', path), 'utf8')]);

mkdirSync('src/generated', { recursive: true });
writeFileSync('src/generated/templates.json', JSON.stringify(Object.fromEntries(templates)));
