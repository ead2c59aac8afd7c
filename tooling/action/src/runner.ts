// Runs a shell step of the action or of a workflow as GitHub's runner would, in a scratch folder.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { repositoryRoot, type Scratch } from '@advisor-kit/testkit';
import { parse } from 'yaml';

export interface Step {
  id?: string;
  run: string;
  env?: Record<string, string>;
  'working-directory'?: string;
}

export const readYaml = (path: string) => parse(readFileSync(join(repositoryRoot, path), 'utf8'));

/** `context` has the value of each expression that the step uses. */
export async function runStep(
  scratch: Scratch,
  step: Step,
  context: Record<string, string>,
  jobEnv: Record<string, string> = {},
) {
  const evaluate = (text: string) =>
    text.replace(/\$\{\{ (.*?) \}\}/g, (_, name: string) => {
      if (context[name] === undefined) throw new Error(`The test gives no value for ${name}.`);
      return context[name];
    });
  const temp = join(scratch.root, 'runner temp');
  const [output, summary] = [join(temp, 'output'), join(temp, 'summary')];
  mkdirSync(temp, { recursive: true });
  for (const path of [output, summary]) writeFileSync(path, '');
  const env = {
    CI: 'true',
    GITHUB_ACTIONS: 'true',
    GITHUB_WORKSPACE: scratch.project,
    GITHUB_OUTPUT: output,
    GITHUB_STEP_SUMMARY: summary,
    RUNNER_TEMP: temp,
    ...jobEnv,
    ...Object.fromEntries(Object.entries(step.env ?? {}).map(([key, it]) => [key, evaluate(it)])),
  };
  const cwd = evaluate(step['working-directory'] ?? env.GITHUB_WORKSPACE);
  const shell = ['--noprofile', '--norc', '-eo', 'pipefail', '-c', step.run];
  const { exitCode, stdout, stderr } = await scratch.run('bash', shell, { cwd, env });
  const pairs = readFileSync(output, 'utf8').matchAll(/^([\w-]+)=(.*)$/gm);
  const outputs = Object.fromEntries([...pairs].map(([, name, value]) => [name, value]));
  return { exitCode, stdout, stderr, outputs, summary: readFileSync(summary, 'utf8'), temp };
}
