/** The first signal lets the operation end its children and save; the same one again kills. */
export function abortOnSignals(): AbortSignal {
  const controller = new AbortController();
  const abort = () => controller.abort();
  process.once('SIGINT', abort).once('SIGTERM', abort);
  // A terminal that closes sends this, and then its shell passes it on: nobody is insisting.
  process.on('SIGHUP', abort);
  return controller.signal;
}
