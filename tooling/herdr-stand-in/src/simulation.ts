import { type Clock, virtualClock } from './clock.js';
import { StandIn } from './server.js';
import type { Pane } from './session.js';
import { SimulatedAgent } from './simulated-agent.js';

export type Simulation = ReturnType<typeof simulate>;
export type SimulatedPane = Pane<SimulatedAgent>;

interface AgentOptions {
  name?: string;
  cwd?: string;
  args?: string[];
  /** Shares this pane's tab. */
  beside?: Pane;
}

/** A stand-in whose panes are in memory. Give it the real clock to serve it on a socket. */
export function simulate({
  clock = virtualClock() as Clock,
  socket = '/simulated/herdr.sock',
  cwd = '/project',
} = {}) {
  const server = new StandIn({
    clock,
    socket,
    openTerminal: (request) => new SimulatedAgent(clock, request),
  });
  return {
    server,
    clock,
    /** An agent that a person started, at its empty prompt. */
    addAgent(kind: string, options: AgentOptions = {}): SimulatedPane {
      const pane = server.open(options.cwd ?? cwd, options.beside?.workspace);
      pane.terminal.launch([kind, ...(options.args ?? [])]);
      pane.name = options.name;
      return pane;
    },
  };
}
