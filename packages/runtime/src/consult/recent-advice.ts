// The latest consults of each project, so that a lead does not undo what an advisor has settled.
import { keepEnds, messageOf } from '@advisor-kit/core';
import { leadRules } from '@advisor-kit/core/rules/lead';
import * as z from 'zod';
import { defineDocuments } from '../system/documents.js';
import { record } from '../system/journal.js';
import type { Kit } from '../system/kit.js';
import { projectRoot } from '../system/project.js';
import { redact } from '../system/redaction.js';

const { window, limits } = leadRules;

const consultSchema = z.object({
  at: z.iso.datetime(),
  question: z.string(),
  advice: z.string(),
  /** The names that the worker is known by. Its host may give none. */
  askedBy: z.array(z.string()),
});

type Consult = z.infer<typeof consultSchema>;

const recent = defineDocuments({
  name: 'recent-advice',
  version: 1,
  schema: z.object({ consults: z.array(consultSchema) }),
});

/** Journals a consult, and keeps a short form of it. The advice is paid for, so this never throws. */
export async function recordAdvice(
  kit: Kit,
  given: { question: string; advice: string; alias?: string; run?: string },
): Promise<void> {
  const { question, advice, alias, run } = given;
  await record(kit, { mode: 'consult', event: 'advice', run, text: question, data: { advice } });
  try {
    const consult = {
      at: kit.now().toISOString(),
      question: keepEnds(await redact(kit, question), window.toolText),
      advice: keepEnds(await redact(kit, advice), window.advice),
      askedBy: [kit.worker.session, alias].filter((name) => name !== undefined),
    };
    await recent.update(kit, projectRoot(kit.cwd), (old) => ({
      consults: [...(old?.consults ?? []), consult].slice(-limits.rememberedConsults),
    }));
  } catch (error) {
    kit.warn(`A lead will not be shown this advice: ${messageOf(error)}`);
  }
}

/** This project's consults that bear on a lead which began at `startedAt`, oldest first. */
export async function recentAdvice(kit: Kit, startedAt: string): Promise<Consult[]> {
  const since = Date.parse(startedAt) - window.consultHours * 3_600_000;
  const { consults = [] } = (await recent.read(kit, projectRoot(kit.cwd))) ?? {};
  return consults.filter(({ at }) => Date.parse(at) >= since);
}
