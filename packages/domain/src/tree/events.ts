import { type CorrectTime, defineEvent } from '../events/define-event.ts';
import type { Sentence } from '../events/sentence.ts';
import { LIMITS } from '../limits.ts';
import { checkoutIdOf } from '../state/checkout.ts';
import { factKey } from '../state/facts.ts';
import { counted } from '../warnings/own-warnings.ts';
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

function treeSentence(data: ReportedTree): Sentence {
  const { repo, branch, files = [], filesOmitted = 0, error, gone, base, removed = [] } = data;
  if (error !== undefined) return [`Could not read ${repo.name} with git`, error];
  if (gone) return [`Found that a checkout of ${repo.name} is gone`, repo.path];
  const listing = files.map(({ status, path }) => `${status} ${path}`);
  if (base !== undefined) {
    const changes = [...listing, ...removed.map((path) => `clean ${path}`)];
    return [`Saw ${counted(changes.length, 'file')} change in ${repo.name}`, ...changes];
  }
  const dirty = files.length + filesOmitted;
  return [
    `Saw ${dirty > 0 ? counted(dirty, 'uncommitted file') : 'nothing uncommitted'} in ${repo.name}${branch ? ` on ${branch}` : ''}`,
    ...listing,
  ];
}

export const TREE_EVENTS = [
  defineEvent({
    type: 'tree.observed',
    writer: 'pilot',
    data: sentTree,
    trim({ files, removed, discarded, committed }) {
      // One file too many is enough to be refused, and a million bad ones would be slow to describe.
      for (const list of [files, removed, discarded, committed])
        if (Array.isArray(list) && list.length > LIMITS.filesPerSnapshot) list.length = LIMITS.filesPerSnapshot + 1;
    },
    stored: { data: storedTree, from: (tree, correct) => ({ data: correctTree(tree, correct) }) },
    upgrade: null,
    facts: ({ repo, files = [] }) => [
      factKey('checkout', checkoutIdOf(repo)),
      ...new Set(files.flatMap(({ runId }) => (runId === undefined ? [] : factKey('run', runId)))),
    ],
    fold: observeTree,
    effects: {},
    progress: false,
    wakes: false,
    milestone: false,
    contact: 'made',
    text: 'files',
    sentence: treeSentence,
    neverErase: [
      'head',
      'snapshotId',
      'base',
      'committed.head',
      'files.origin',
      'files.runId',
      'files.changedBy',
      'files.status',
      'files.hash',
      'files.modifiedAt',
      'files.stamp',
    ],
  }),
];
