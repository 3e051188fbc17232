import { Moon, Sun } from 'lucide-react';
import { type ReactNode, useState } from 'react';

const KEY = 'muster.theme';
const systemTheme = (): string => (matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light');
const shownTheme = (): string => localStorage.getItem(KEY) ?? systemTheme();

export function applyTheme(): void {
  document.documentElement.dataset.theme = localStorage.getItem(KEY) ?? 'system';
}

/** Switching back to what the system shows follows the system again. */
export function ThemeSwitch(): ReactNode {
  const [theme, setTheme] = useState(shownTheme);
  function flip(): void {
    const next = shownTheme() === 'dark' ? 'light' : 'dark';
    if (next === systemTheme()) localStorage.removeItem(KEY);
    else localStorage.setItem(KEY, next);
    applyTheme();
    setTheme(next);
  }
  return (
    <button
      type="button"
      className="icon"
      onClick={flip}
      aria-label="Switch between light and dark"
      title="Light or dark"
    >
      {theme === 'dark' ? <Sun /> : <Moon />}
    </button>
  );
}
