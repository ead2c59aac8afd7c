// How `--help` is laid out.

/** In this order. A command that is not listed, such as a host's own, comes last. */
const sections: Record<string, string[]> = {
  'Jobs:': ['run', 'review', 'consult'],
  'See and stop:': ['status', 'report', 'log', 'stop'],
  'While you work with an agent:': ['lead', 'guard'],
  'Set up:': ['install', 'uninstall', 'doctor', 'config', 'complete'],
  'Choose an advisor:': ['pairing', 'eval', 'quota'],
};

export const otherSection = 'For agents and their hosts:';

const listed = Object.values(sections).flat();

export const sectionOf = (command: string): string =>
  Object.entries(sections).find(([, names]) => names.includes(command))?.[0] ?? otherSection;

export const placeOf = (command: string): number =>
  listed.includes(command) ? listed.indexOf(command) : listed.length;

const night = 'advisor run --tasks TASKS.md --check "npm test"';
const question = 'advisor consult "Is this migration safe?" --diff';

/** By the words after `advisor`. */
export const examples: Record<string, string[]> = {
  '': [night, 'advisor review --base main', question],
  run: [night, 'advisor run --tasks TASKS.md --dry-run', 'advisor run --resume --retry'],
  review: ['advisor review', 'advisor review --base main --fail-on blocker', 'advisor review on'],
  consult: [question, 'advisor consult "Why does this hang?" --file src/queue.ts'],
  report: ['advisor report', 'advisor report --format html'],
  lead: ['advisor lead start --session ID --goal "Clear the sprint" --tasks TASKS.md'],
  guard: ['advisor guard check -- "git reset --hard"', 'advisor guard on'],
  install: ['advisor install', 'advisor install codex --dry-run'],
  config: ['advisor config set via codex'],
  eval: ['advisor eval --cases 20'],
};

export function examplesOf(command: string): string {
  const lines = examples[command] ?? [];
  const more = command === '' ? '\n\n`advisor COMMAND --help` lists the flags of one command.' : '';
  return lines.length > 0 ? `\nExamples:\n${lines.map((it) => `  ${it}`).join('\n')}${more}` : '';
}
