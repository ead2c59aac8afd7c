export { type Clock, realClock, virtualClock } from './clock.js';
export * from './live.js';
export * from './schema-check.js';
export { StandIn } from './server.js';
export type { Pane } from './session.js';
export { SimulatedAgent, type Turn } from './simulated-agent.js';
export * from './simulation.js';
export { listen, request } from './socket.js';
