// `pnpm bench [--quick] [TOPIC]…` measures each file in topics/, and exits 1 when a target is missed.
import { readdirSync } from 'node:fs';
import type { Figure, Measure } from './figure.js';
import { formatTables, meetsTarget } from './table.js';

const topics = readdirSync(new URL('topics/', import.meta.url))
  .filter((file) => file.endsWith('.ts'))
  .map((file) => file.replace(/\.ts$/, ''))
  .sort();
const asked = process.argv.slice(2).filter((word) => word !== '--quick');
const unknown = asked.find((topic) => !topics.includes(topic));
if (unknown) {
  console.error(`There is no topic "${unknown}". The topics are: ${topics.join(', ')}.`);
  process.exit(2);
}

const figures: (Figure & { topic: string })[] = [];
for (const topic of asked.length > 0 ? asked : topics) {
  console.error(`Measuring ${topic}…`);
  try {
    const { measure }: { measure: Measure } = await import(`./topics/${topic}.js`);
    figures.push(...(await measure()).map((figure) => ({ ...figure, topic })));
  } catch (error) {
    console.error(`${topic} could not be measured:`, error);
    process.exitCode = 1;
  }
}
console.log(formatTables(figures));
if (!figures.every(meetsTarget)) process.exitCode = 1;
