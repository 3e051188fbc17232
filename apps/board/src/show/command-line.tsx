import { Check, Copy } from 'lucide-react';
import { type ReactNode, useState } from 'react';

/** Browsers offer a clipboard only to https and localhost. */
export function CopyButton({ text, label }: { text: string; label: string }): ReactNode {
  const [copied, setCopied] = useState<string>();
  if (!isSecureContext) return null;
  return (
    <button
      type="button"
      className="icon"
      aria-label={label}
      title={label}
      onClick={() => navigator.clipboard.writeText(text).then(() => setCopied(text))}
    >
      {copied === text ? <Check /> : <Copy />}
    </button>
  );
}

export function CommandLine({ children }: { children: string }): ReactNode {
  return (
    <div className="command-line">
      <code>{children}</code>
      <CopyButton text={children} label={`Copy ${children}`} />
    </div>
  );
}
