// The `advisor` command. It is apart from main.ts so that Node itself has little to compile.
const cached: typeof import('./require-cached.js') = require('./require-cached.js');

const args = process.argv.slice(2);
const word = /^[a-z][a-z-]{1,11}$/.exec(args[0] ?? '')?.[0] ?? 'help';
const bundle = /^status(,--json)?$/.test(args.join()) ? 'quick-status' : 'main';
// These two run other code than the command itself does.
const use = args.includes('--help') ? 'help' : args.includes('--dry-run') ? `${word}-dry` : word;
const load = cached.createLoader(__dirname, use);

void load<typeof import('./main.js')>(`${__dirname}/${bundle}.cjs`).main(args, load);
