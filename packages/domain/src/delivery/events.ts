import { defineEvent } from '../events/define-event.ts';
import { checkoutIdOf } from '../state/checkout.ts';
import { factKey } from '../state/facts.ts';
import { observeDelivery } from './fold-delivery.ts';
import { observedDelivery } from './schema.ts';

export const DELIVERY_EVENTS = [
  /** A look at a checkout, which anything on its machine may take long after the agent has left. So it is no contact. */
  defineEvent({
    type: 'delivery.observed',
    writer: 'pilot',
    data: observedDelivery,
    upgrade: null,
    facts: ({ repo }) => [factKey('checkout', checkoutIdOf(repo)), factKey('unlanded', checkoutIdOf(repo))],
    fold: observeDelivery,
    effects: {},
    progress: false,
    wakes: true,
    milestone: false,
    contact: 'none',
    text: ['repo.name', 'branch', { path: 'gone', words: { true: 'gone' } }],
    sentence: ({ repo, tips = [] }) => [
      `Its work in ${repo.name} was looked at again`,
      ...tips.map(
        ({ branch, head, stage, pr }) =>
          `Commit ${head.slice(0, 7)}${branch ? ` on ${branch}` : ''}: ${stage}${pr ? `, pull request #${pr.number} ${pr.state}` : ''}`,
      ),
    ],
    neverErase: [
      'head',
      'committed.head',
      'files.status',
      'files.hash',
      'files.modifiedAt',
      'tips.head',
      'tips.stage',
      'tips.commits.id',
      'tips.pr.state',
      'tips.pr.checks',
      'tips.pr.observedAt',
    ],
  }),
];
