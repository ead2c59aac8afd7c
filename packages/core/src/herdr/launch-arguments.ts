function lastValue(argv: readonly string[], names: readonly string[]): string | undefined {
  const values = argv.flatMap((word, at) => {
    if (names.includes(word)) return argv[at + 1] ?? [];
    const name = names.find((each) => word.startsWith(`${each}=`));
    return name ? word.slice(name.length + 1).replace(/^["']|["']$/g, '') : [];
  });
  return values.at(-1);
}

/** The model and effort that a Claude Code or Codex command line names. */
export const choicesIn = (argv: readonly string[]) => ({
  model: lastValue(argv, ['--model', '-m']),
  effort: lastValue(argv, ['--effort', 'model_reasoning_effort']),
});
