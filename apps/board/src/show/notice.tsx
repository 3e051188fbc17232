import { TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Tone } from './activity.tsx';

export function Notice({ tone, icon, children }: { tone: Tone; icon?: ReactNode; children: ReactNode }): ReactNode {
  return (
    <div className="notice" data-tone={tone} role={tone === 'red' ? 'alert' : 'status'}>
      {icon ?? <TriangleAlert />}
      <div>{children}</div>
    </div>
  );
}
