/** The first signal lets the operation end its children and save; the same one again kills. */
export function abortOnSignals(): AbortSignal {
  const controller = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    process.once(signal, () => controller.abort());
  }
  return controller.signal;
}
