import type { ReactNode } from 'react';
import type { FleetAgent } from '#replies';

interface Props {
  leadId: string;
  leads: FleetAgent[];
  onChoose(leadId: string): void;
}

export function LeadChoice({ leadId, leads, onChoose }: Props): ReactNode {
  return (
    <label className="inline">
      Lead
      <select value={leadId} onChange={(event) => onChoose(event.target.value)}>
        {leads.map(({ instanceId, name }) => (
          <option key={instanceId} value={instanceId}>
            {name}
          </option>
        ))}
      </select>
    </label>
  );
}
