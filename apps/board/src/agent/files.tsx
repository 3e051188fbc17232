import type { RepoView } from '@muster/payload';
import { type ReactNode, useState } from 'react';
import type { DirtyFile } from '#replies';
import { runInWords } from '../show/amounts.ts';
import { Card } from '../show/card.tsx';
import { Ago } from '../show/times.tsx';
import { FILE_CLASSES, TreeSummary } from '../show/tree.tsx';

const AT_FIRST = 12;

/** Names a run only where one was seen to change the file. */
function origin({ class: fileClass, runId, objective, workItem, inherited, changedBy }: DirtyFile): string {
  const item = workItem ? ` on ${workItem}` : '';
  if (fileClass === 'inProgress')
    return `Changed by the open run${item}${inherited ? ', on top of earlier edits' : ''}`;
  if (changedBy) return `Changed by ${changedBy}`;
  if (runId === undefined)
    return fileClass === 'leftover' ? 'No run was seen to change it' : 'No evidence of who changed it';
  return `Left${item} by ${runInWords(runId, objective)}`;
}

function Observation({ repo }: { repo: RepoView | null | undefined }): ReactNode {
  if (!repo) return <p className="muted">This agent has not reported its tree.</p>;
  return (
    <p className="small muted">
      <bdi>
        {repo.error === undefined ? repo.dirtyFiles !== 0 && repo.note : `git could not be read: ${repo.error}.`}
      </bdi>{' '}
      Observed <Ago time={repo.observedAt} />.
    </p>
  );
}

export function Files({ repo, files }: { repo: RepoView | null | undefined; files: DirtyFile[] }): ReactNode {
  const [whole, setWhole] = useState(false);
  const ordered = Object.keys(FILE_CLASSES).flatMap((each) => files.filter((file) => file.class === each));
  const shown = whole ? ordered : ordered.slice(0, AT_FIRST);
  return (
    <Card
      title="Uncommitted files"
      aside={
        <span className="small">
          <TreeSummary repo={repo} />
        </span>
      }
    >
      {shown.length > 0 && (
        <ul className="entries">
          {shown.map((file) => (
            <li key={file.path} className="file">
              <div>
                <code className="path">{file.path}</code> <span className="small muted">{file.status}</span>
                <p className="prose clamped small muted" title={origin(file)}>
                  {origin(file)}
                </p>
              </div>
              <div className="when">
                <span className="tag" data-tone={FILE_CLASSES[file.class].tone}>
                  {FILE_CLASSES[file.class].name}
                </span>
                <p className="small muted">
                  changed <Ago time={file.lastChangedAt} />
                  {file.dirtySince !== file.lastChangedAt && (
                    <>
                      , first <Ago time={file.dirtySince} />
                    </>
                  )}
                </p>
              </div>
            </li>
          ))}
        </ul>
      )}
      {shown.length < files.length && (
        <button type="button" onClick={() => setWhole(true)}>
          Show all {files.length.toLocaleString()}
        </button>
      )}
      <Observation repo={repo} />
    </Card>
  );
}
