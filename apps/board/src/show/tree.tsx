import type { FileView, RepoView } from '@muster/payload';
import type { ReactNode } from 'react';
import type { Tone } from './activity.tsx';

export const FILE_CLASSES: Record<FileView['class'], { name: string; tone: Tone }> = {
  leftover: { name: 'leftover', tone: 'amber' },
  inProgress: { name: 'in progress', tone: 'green' },
  unattributed: { name: 'unattributed', tone: 'violet' },
};

/** A tree that was not observed is unknown, never clean. */
export function TreeSummary({ repo }: { repo: RepoView | null | undefined }): ReactNode {
  if (!repo || repo.error !== undefined) return <span className="muted">Tree unknown</span>;
  const classes = Object.entries(FILE_CLASSES).map(([key, look]) => ({
    ...look,
    count: repo[key as FileView['class']],
  }));
  const parts = [...classes, { name: 'unpushed', tone: 'blue', count: repo.unpushed }].filter(({ count }) => count);
  return (
    <span className="tree-summary">
      {repo.dirtyFiles === 0 && <span className="muted">Clean</span>}
      {parts.map(({ name, tone, count }) => (
        <span key={name} data-tone={tone}>
          <i className="dot square" />
          <b>{count}</b> {name}
        </span>
      ))}
    </span>
  );
}
