import { join } from 'node:path';
import { agents } from '@advisor-kit/core/rules/agents';
import { advisorBin, repositoryRoot } from '@advisor-kit/testkit';
import { conforms } from './suite.js';

for (const agent of agents.filter(({ driver }) => driver)) {
  const fixture = `packages/adapter-${agent.host}/src/fixtures/conformance.ts`;
  const { underTest } = await import(join(repositoryRoot, fixture));
  conforms({ ...agent, underTest, bin: advisorBin });
}
