import './lead.css';
import type { StatusReply } from '@muster/payload';
import { type ReactNode, useState } from 'react';
import type { FleetAgent, LeadReply } from '#replies';
import { FLEET, usePlace } from '../place/place.ts';
import { useKeptScroll } from '../place/scroll.ts';
import { useKeys } from '../place/use-keys.ts';
import { useView } from '../server/views.ts';
import { counted } from '../show/amounts.ts';
import { Card } from '../show/card.tsx';
import { CopyButton } from '../show/command-line.tsx';
import { LeadChoice } from '../show/lead-choice.tsx';
import { Notice } from '../show/notice.tsx';
import { Reading } from '../show/reading.tsx';
import { Shares } from '../show/shares.tsx';
import { bytesOf, piecesOf, sharesOf } from './spending.ts';

function Reply({ reply: { success, content, budget }, control }: { reply: LeadReply; control: ReactNode }): ReactNode {
  if (!success)
    return (
      <Notice tone="red">
        The Lead is refused: <code>{content}</code>
      </Notice>
    );
  const { coverage, total, rosterOmitted = 0, lines } = JSON.parse(content) as StatusReply;
  const pieces = piecesOf(content);
  const shares = sharesOf(pieces, budget);
  return (
    <>
      <Card title="How the budget was spent" aside={control}>
        <p className="spent">
          <b>{bytesOf(content).toLocaleString()}</b> of {budget.toLocaleString()} bytes
        </p>
        <Shares shares={shares} />
        <dl className="spending">
          {shares.map(({ name, tone, amount }) => (
            <div key={name} data-tone={tone}>
              <dt>
                <i className="dot square" />
                {name}
              </dt>
              <dd>{amount.toLocaleString()}</dd>
            </div>
          ))}
        </dl>
        <p className="muted">
          {counted(total, 'direct report')}: {(total - rosterOmitted).toLocaleString()} named,{' '}
          {coverage.detailFor.toLocaleString()} with an entry
          {lines && `, ${lines.length.toLocaleString()} with a line`}.
        </p>
        <p className="small muted">
          An entry is written at the richest of five rungs that the budget allows. <b>Summary</b> has the activity, the
          work item and the counts of files and acts. <b>Terse</b> adds the checkout and one act. <b>Brief</b> adds the
          latest run, a few items and files, and the cost. <b>Trimmed</b> lists more of each, and <b>full</b> has the
          longest lists and texts.
        </p>
      </Card>
      <Card title="The exact reply" aside={<CopyButton text={content} label="Copy the reply" />}>
        <pre className="reply">
          {pieces.map(({ start, tone, name, text }) => (
            <span key={start} data-tone={tone} title={name}>
              {text}
            </span>
          ))}
        </pre>
      </Card>
    </>
  );
}

export function LeadPage({ leadId, leads }: { leadId: string; leads: FleetAgent[] }): ReactNode {
  useKeptScroll();
  const { place, go } = usePlace();
  const [maxBytes, setMaxBytes] = useState<number>();
  const view = useView('lead', { instanceId: leadId, maxBytes }, place.at);
  useKeys({ Escape: () => go(FLEET) });
  const budgetControl = ({ budget, least, ceiling }: LeadReply): ReactNode => (
    <label className="inline">
      Try another budget
      <input
        type="range"
        min={least}
        max={ceiling}
        step={1000}
        value={maxBytes ?? budget}
        onChange={(event) => setMaxBytes(event.target.valueAsNumber)}
      />
    </label>
  );
  return (
    <div className="lead-page">
      <div className="page-head">
        <div>
          <h1>What the Lead sees</h1>
          <p className="muted">
            The reply to <code>subordinate_status</code>, byte for byte.
          </p>
        </div>
        <LeadChoice leadId={leadId} leads={leads} onChoose={(lead) => go({ lead })} />
      </div>
      <Reading view={view}>{(reply) => <Reply reply={reply} control={budgetControl(reply)} />}</Reading>
    </div>
  );
}
