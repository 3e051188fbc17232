import './frame/theme.css';
import './frame/controls.css';
import { QueryClientProvider } from '@tanstack/react-query';
import { createRoot } from 'react-dom/client';
import { App } from './frame/app.tsx';
import { applyTheme } from './frame/theme.tsx';
import { signInFromLink } from './server/sign-in.ts';
import { queryClient } from './server/views.ts';

// The page's content comes after it has loaded, so it goes back to the reader's spot by itself.
history.scrollRestoration = 'manual';
applyTheme();
await signInFromLink();
addEventListener('hashchange', signInFromLink);
createRoot(document.getElementById('root') as HTMLElement).render(
  <QueryClientProvider client={queryClient}>
    <App />
  </QueryClientProvider>,
);
