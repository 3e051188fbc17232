import { type CorrectTime, defineEvent } from '../events/define-event.ts';
import { LIMITS } from '../limits.ts';
import { checkoutIdOf } from '../state/checkout.ts';
import { factKey } from '../state/facts.ts';
import { observeTree } from './fold-tree.ts';
import { type ReportedTree, sentTree, storedTree } from './schema.ts';

function correctTree(tree: ReportedTree, correct: CorrectTime): ReportedTree {
  const files = tree.files?.map((file) => {
    if (file.modifiedAt === undefined) return file;
    const corrected = correct(file.modifiedAt);
    if (corrected === Date.parse(file.modifiedAt)) return file;
    return { ...file, modifiedAt: new Date(corrected).toISOString(), stamp: file.modifiedAt };
  });
  return files?.some((file, index) => file !== tree.files?.[index]) ? { ...tree, files } : tree;
}

export const TREE_EVENTS = [
  defineEvent({
    type: 'tree.observed',
    writer: 'pilot',
    data: sentTree,
    trim({ files }) {
      // One file too many is enough to be refused, and a million bad ones would be slow to describe.
      if (Array.isArray(files) && files.length > LIMITS.filesPerSnapshot) files.length = LIMITS.filesPerSnapshot + 1;
    },
    stored: { data: storedTree, from: (tree, correct) => ({ data: correctTree(tree, correct) }) },
    upgrade: null,
    facts: ({ repo }) => [factKey('checkout', checkoutIdOf(repo))],
    fold: observeTree,
    effects: {},
    progress: false,
    wakes: false,
    milestone: false,
    contact: 'made',
    text: 'files',
    neverErase: ['head', 'files.status', 'files.hash', 'files.modifiedAt', 'files.stamp'],
  }),
];
