import { methods } from './methods.js';
import { type Json, Refusal, Session } from './session.js';
import type { PaneTerminal } from './terminal.js';

export interface Listener {
  message(message: unknown): void;
  end(cause: string, sent: boolean): void;
}

/** An error code to answer with, `drop_reply` to act and then hang up, or nothing. */
export type Interceptor = (request: Json) => string | undefined;

/** The protocol over a session: one request a connection, subscriptions, faults and restarts. */
export class StandIn<T extends PaneTerminal = PaneTerminal> extends Session<T> {
  /** Everything that crossed the wire. */
  readonly requests: Json[] = [];
  readonly responses: Json[] = [];
  /** Sees each request before it is handled. */
  intercept: Interceptor = () => {};
  readonly #connections = new Set<Listener>();
  readonly #hangUps = new Map<Listener, () => void>();
  #downUntil = 0;

  /** Drops every connection, is away for a while, and comes back with new terminal ids. */
  restart(downMs = 0): void {
    this.#downUntil = this.options.clock.now() + downMs;
    for (const listener of [...this.#connections]) this.#end(listener);
    this.renew();
  }

  requestsFor = (method: string): Json[] =>
    this.requests.filter((request) => request.method === method).map(({ params }) => params);

  /** One connection, without a socket. Returns the function that closes it. */
  transport = (request: Json, listener: Listener): (() => void) => {
    if (this.options.clock.now() < this.#downUntil) {
      queueMicrotask(() => listener.end('connect ECONNREFUSED', false));
      return () => {};
    }
    this.#connections.add(listener);
    this.requests.push(request);
    queueMicrotask(() => this.#serve(request, listener));
    return () => void this.#forget(listener);
  };

  #forget(listener: Listener): boolean {
    this.#hangUps.get(listener)?.();
    this.#hangUps.delete(listener);
    return this.#connections.delete(listener);
  }

  #end(listener: Listener): void {
    if (this.#forget(listener)) listener.end('the connection closed', true);
  }

  #send(listener: Listener, message: Json): void {
    if (!this.#connections.has(listener)) return;
    this.responses.push(message);
    listener.message(message);
  }

  async #serve(request: Json, listener: Listener): Promise<void> {
    const { id, method, params } = request ?? {};
    try {
      const fault = this.intercept(request);
      if (fault && fault !== 'drop_reply') throw new Refusal(fault);
      if (method === 'events.subscribe') return this.#subscribe(request, listener);
      const handle = Object.hasOwn(methods, method) ? methods[method] : undefined;
      if (!handle || !params) throw new Refusal('invalid_request', `unknown variant ${method}`);
      const result = await handle(this, params);
      if (!fault) this.#send(listener, { id, result });
    } catch (error) {
      const code = error instanceof Refusal ? error.code : 'internal_error';
      const message = (error as Error).message;
      this.#send(listener, { id: code === 'invalid_request' ? '' : id, error: { code, message } });
    }
    this.#end(listener);
  }

  #subscribe({ id, params }: Json, listener: Listener): void {
    const wanted: { type: string; pane_id?: string }[] = params.subscriptions;
    for (const { pane_id } of wanted) if (pane_id) this.pane(pane_id);
    if (!this.#connections.has(listener)) return;
    const forward = (event: Json) => {
      const matches = wanted.some(({ type, pane_id }) =>
        pane_id
          ? event.event === type && event.data.pane_id === pane_id
          : event.event === type.replace('.', '_'),
      );
      if (matches) this.#send(listener, event);
    };
    this.subscribers.add(forward);
    this.#hangUps.set(listener, () => this.subscribers.delete(forward));
    this.#send(listener, { id, result: { type: 'subscription_started' } });
    if (this.quirks.replaysEvents) this.lifecycle.forEach(forward);
  }
}
