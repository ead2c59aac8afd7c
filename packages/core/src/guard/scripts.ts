// Commands that run a script: shells, interpreters, package scripts and Make targets.
import { shellWord } from '../text.js';
import { judgeCode } from './inline-code.js';
import { contentOf, isTemporary, ownTreeOf, pathOf } from './losses.js';
import { type Call, hold, type Outcome, type Shell, subshell } from './model.js';
import {
  expressionOf,
  flagValues,
  fromFirstOperand,
  hasFlag,
  isMarked,
  operandsOf,
} from './patterns.js';
import { guardRules } from './rules.js';

const { names } = guardRules;

/** Where the text of a script can't be read, its name is all that there is to go by. */
export function judgeName(call: Call, name: string): void {
  const words = name
    .replace(/(?<=[a-z])(?=[A-Z])/g, ' ')
    .replace(/[^a-z0-9]+/gi, ' ')
    .trim();
  const [kind] =
    Object.entries(names.kinds).find(([, source]) => expressionOf(source).test(words)) ?? [];
  if (!kind || expressionOf(names.harmless).test(words) || isMarked(call, 'test')) return;
  const does = kind === 'delete-data' ? 'delete data' : kind;
  const instead = 'Read what it runs. Do a dry run if it has one, or leave it to the user.';
  hold(call, kind, `looks, by its name, as if it would ${does}`, instead);
}

function withArguments(shell: Shell, name: string, args: readonly string[]): Shell {
  const inner = subshell(shell);
  inner.variables.set('0', [name]).set('BASH_SOURCE', [name]).set('@', args);
  return inner;
}

/** Follows a shell script in a file. False if there is none to read. */
export function followScriptFile(call: Call, file: string, args: readonly string[]): boolean {
  const { inquiry } = call.shell;
  const path = pathOf(file, call.shell);
  // An installed tool's own script, such as nvm.sh, is that tool's business.
  const isOurs = ownTreeOf(path, call.shell) || isTemporary(path, call.shell);
  const text =
    isOurs && !/node_modules|venv\//.test(path) ? contentOf(file, call.shell) : undefined;
  if (text === undefined || text.includes('\0') || /^#!(?!.*sh\b)/.test(text)) return false;
  const inFile = !inquiry.written.has(path);
  inquiry.script(text, { ...withArguments(call.shell, file, args), inFile });
  return true;
}

function shellCommand(call: Call): Outcome {
  const { args, shell, input } = call;
  const operands = fromFirstOperand(args, '-o -O -eo -euo -euxo --rcfile');
  const flags = args.slice(0, args.length - operands.length);
  const [first, ...rest] = operands;
  if (hasFlag(flags, '-n')) return {};
  if (hasFlag(flags, '-c')) {
    const inner = withArguments(shell, rest[0] ?? 'sh', rest.slice(1));
    return shell.inquiry.script(first ?? '', inner, input);
  }
  if (first !== undefined && !hasFlag(flags, '-s')) {
    return shell.inquiry.command(
      [first.includes('/') ? first : `./${first}`, ...rest],
      subshell(shell),
    );
  }
  return input ? shell.inquiry.script(input(), subshell(shell)) : {};
}

function windowsShell({ args, shell }: Call): Outcome {
  const start = args.findIndex((arg) => /^(?:\/\/?[ck]|-c|-command)$/i.test(arg));
  const line = args.slice(start + 1).join(' ');
  const script = line.replaceAll('\\', '/').replace(/\$env:USERPROFILE|%USERPROFILE%/gi, '~');
  return shell.inquiry.script(script, subshell(shell));
}

/** An interpreter, or a console such as `mongosh` or `rails runner`. */
export function codeCommand(call: Call): void {
  const { args, shell, input, program } = call;
  const isInterpreter = !/^(?:mongo|rails|manage|artisan|flask)/.test(program);
  const rest = fromFirstOperand(args, '-W -X -r --require --import --loader');
  const flags = args.slice(0, args.length - rest.length);
  const [file, ...fileArgs] = rest[0] === 'run' ? fromFirstOperand(rest.slice(1)) : rest;
  const isInline =
    hasFlag(flags, '-c -e -p -E --eval --print --check') ||
    (program === 'php' && hasFlag(flags, '-r'));

  if (isInterpreter && !isInline && file && file !== '-' && file !== 'eval') {
    const written = shell.inquiry.written.get(pathOf(file, shell));
    if (written) judgeCode(call, written());
    else if (program !== 'bun' || file.includes('.')) {
      const name = hasFlag(flags, '-m') ? file : `./${file}`;
      shell.inquiry.command([name, ...fileArgs], subshell(shell), input);
    }
    return;
  }
  for (const text of [...args, input?.() ?? '']) {
    if (/[(.]/.test(text)) judgeCode(call, text.replace(/^--\w+=/, ''));
  }
}

function scriptsOf(shell: Shell): Record<string, unknown> {
  for (const folder of [shell.cwd, shell.inquiry.around.project]) {
    const text = contentOf(`${folder}/package.json`, shell);
    if (text === undefined) continue;
    try {
      return { ...JSON.parse(text.trim()).scripts };
    } catch {
      // The package manager will refuse it too.
      return {};
    }
  }
  return {};
}

function packageCommand(call: Call): Outcome {
  const { args, program } = call;
  const elsewhere = '-F --filter -w --workspace';
  const valued = `${elsewhere} -C --dir --prefix --cwd`;
  const words = fromFirstOperand(args, program === 'pnpm' ? valued.replace('-w ', '') : valued);
  const inWorkspace = words[0] === 'workspace' || hasFlag(args, `${elsewhere} -r`);
  const [first = '', ...others] = words[0] === 'workspace' ? words.slice(2) : words;
  const runs = first === 'run' || first === 'run-script';
  if (program === 'npm' && !runs && !/^(?:test|start)$/.test(first)) return {};
  const [name = '', ...extra] = runs ? fromFirstOperand(others, valued) : [first, ...others];
  const [folder = '.'] = flagValues(args, '-C --dir --prefix --cwd');
  const shell = subshell(call.shell, { cwd: pathOf(folder, call.shell) });
  const scripts = inWorkspace ? {} : scriptsOf(shell);

  if (typeof scripts[name] === 'string') {
    const own = [scripts[name], ...extra.filter((arg) => arg !== '--').map(shellWord)].join(' ');
    for (const line of [scripts[`pre${name}`], own, scripts[`post${name}`]]) {
      if (typeof line === 'string') shell.inquiry.script(line, subshell(shell, { inFile: true }));
    }
  } else if (runs || name.includes(':')) judgeName(call, name);
  else if (!/^(?:add|install|remove|rm|link|unlink|why|info|view|update|up|test)$/.test(name)) {
    judgeName(call, name);
    return shell.inquiry.command([name, ...extra], shell, call.input);
  }
  return {};
}

/** Follows a target's recipe, after those of the targets that it needs. */
function followTarget(makefile: string, target: string, shell: Shell, seen: Set<string>): boolean {
  if (seen.has(target)) return true;
  seen.add(target);
  const rules = makefile.matchAll(/^([^\s:=#][^:=\n]*):(?!=)(.*)((?:\n\t.*|\n(?=\n))*)/gm);
  const [, , needs, recipe] = [...rules].find((it) => it[1]?.split(' ').includes(target)) ?? [];
  if (recipe === undefined) return false;
  for (const need of needs?.replace(/#.*/, '').match(/\S+/g) ?? []) {
    followTarget(makefile, need, shell, seen);
  }
  for (const line of recipe.split('\n')) {
    const script = line
      .replace(/^[\s@+-]+/, '')
      .replace(/\$\$|\$\((\w+)\)/g, (_, name) => (name ? `\${${name}}` : '$'));
    shell.inquiry.script(script, subshell(shell));
  }
  return true;
}

function make(call: Call): Outcome {
  const { args } = call;
  if (hasFlag(args, '-n -q --just-print')) return {};
  const [folder = '.'] = flagValues(args, '-C --directory');
  const shell = subshell(call.shell, { cwd: pathOf(folder, call.shell), inFile: true });
  const [file = 'Makefile'] = flagValues(args, '-f --file');
  const makefile = contentOf(file, shell)?.replace(/\r/g, '').replace(/\\\n/g, ' ') ?? '';
  const operands = operandsOf(args, '-C -f --directory --file');
  const settings = [makefile, ...operands].join('\n').matchAll(/^(\w+) *[:?]?= *(.*)/gm);
  shell.variables.set('MAKE', ['make']).set('RM', ['rm -f']);
  for (const [, name = '', value = ''] of settings) {
    if (!value.includes('$')) shell.variables.set(name, [value]);
  }
  shell.context = [...shell.context, ...operands.filter((it) => it.includes('='))];
  for (const target of operands.filter((it) => !it.includes('='))) {
    if (!followTarget(makefile, target, shell, new Set())) judgeName(call, target);
  }
  return {};
}

function taskRunner(call: Call): Outcome {
  const words = operandsOf(call.args, '--filter -F').filter((word) => word !== 'run');
  if (!hasFlag(call.args, '-n --dry --list --show --summary'))
    judgeName(call, words.slice(0, 2).join(' '));
  return {};
}

const each = <T>(programs: string, handler: T) =>
  Object.fromEntries(programs.split(' ').map((program) => [program, handler]));

export const scriptCommands: Record<string, (call: Call) => Outcome> = {
  ...each('sh bash zsh dash ksh fish', shellCommand),
  ...each('cmd powershell pwsh', windowsShell),
  ...each('npm pnpm yarn bun', packageCommand),
  ...each('just task turbo nx invoke fab mage poe', taskRunner),
  make,
  eval: ({ args, shell, input }) => shell.inquiry.script(args.join(' '), shell, input),
  trap: ({ args, shell }) => shell.inquiry.script(args[0] ?? '', subshell(shell)),
};
