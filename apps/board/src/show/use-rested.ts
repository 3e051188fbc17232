import { useEffect, useState } from 'react';

const REST_MS = 200;

/** The text once typing has rested, so that the server is not asked at every key. */
export function useRested(text: string): string {
  const [rested, setRested] = useState(text);
  useEffect(() => {
    const timer = setTimeout(() => setRested(text), REST_MS);
    return () => clearTimeout(timer);
  }, [text]);
  return text && rested;
}
