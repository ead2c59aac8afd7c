// The reviews of one repository: their open notes, and how the latest ended.
import { formatLocalTime, keepEnds, oneLine, plural } from '@advisor-kit/core';
import { bySeverity, type Note } from '@advisor-kit/core/notes';
import { describeLastReview, type ReviewedConversation } from '../review/status.js';
import type { JournalEntry } from '../system/journal.js';
import { drawNote, placeOf } from './diff.js';
import { badge, button, field, html, type Markup, notice, section } from './markup.js';

export const reviewTones: Partial<Record<string, string>> = {
  clean: 'good',
  findings: 'attention',
  partial: 'bad',
  not_reviewed: 'bad',
};

function drawOpenNote(note: Note): Markup {
  const { id, state, accepted, quote } = note;
  const standing = accepted ? 'accepted' : state === 'held' ? 'unconfirmed' : 'confirmed';
  const more = html`${quote && html`<pre>${quote}</pre>`}<div class="buttons">${field('note', id)}${!accepted && button('accept', 'Accept')}${button('reject', 'Reject', 'risky')}</div>`;
  return html`<form data-key="${id}">${drawNote(note, html`${placeOf(note)} ${standing} · ${id}`, more)}</form>`;
}

function drawConversation(conversation: ReviewedConversation): Markup {
  const { id, standAlone, notes, state } = conversation;
  return section(
    `review-${id}`,
    standAlone ? 'From advisor review' : oneLine(id, 80),
    html`<p class="quiet">${describeLastReview(conversation)}</p>${notes.toSorted(bySeverity).map(drawOpenNote)}`,
    state !== 'idle' && badge('busy', state),
  );
}

/** `endings` are the journal's entries for the latest reviews, oldest first. */
export function drawReviews(
  conversations: ReviewedConversation[],
  endings: JournalEntry[],
): Markup {
  if (conversations.length + endings.length === 0) {
    return notice(
      'No review yet',
      html`Have your work read with <code>advisor review</code>, or every turn of your agent with <code>advisor review on</code>. Notes appear here as they are raised.`,
    );
  }
  const open = conversations.flatMap(({ notes }) => notes).length;
  const rows = endings
    .toReversed()
    .map(
      ({ at, event, text }) =>
        html`<div class="item">${badge(reviewTones[event], event.replace('_', ' '))}<div><time>${formatLocalTime(at).slice(0, 16)}</time><p class="words">${keepEnds(text, 600)}</p></div></div>`,
    );
  return html`<header id="outcome" class="${open > 0 ? 'attention' : 'plain'}"><h1>${open > 0 ? plural(open, 'open note') : 'No open note'}</h1>${
    open > 0 &&
    html`<p class="quiet">An accepted note stays a finding until it is fixed. A rejected one is not raised again in this repository.</p>`
  }</header>${conversations.map(drawConversation)}${rows.length > 0 && section('latest', 'Latest reviews', html`<div class="card">${rows}</div>`)}`;
}
