import { defineConfig } from 'vite';

export default defineConfig({
  base: './',
  build: {
    // The content security policy allows no data: URLs.
    assetsInlineLimit: 0,
    license: { fileName: 'licenses.md' },
    // "use client" in React libraries means nothing to a page with no server rendering.
    rolldownOptions: { checks: { moduleLevelDirective: false } },
  },
});
