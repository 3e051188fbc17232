import axe from 'axe-core';
import { type Browser, type BrowserContextOptions, chromium, type Page } from 'playwright-core';
import { test as base, expect } from 'vitest';
import { type Api, onPath, testWith } from '../../../testing/index.ts';

const PATIENCE_MS = 20_000;

// The headless shell comes first, because these tests take about half as long in it.
const executablePath =
  process.env.CHROMIUM ?? onPath('chromium-headless-shell', 'chromium', 'chromium-browser', 'google-chrome');

let browser: Browser;
/** Script errors, breaches of the content security policy and requests to another host. Any of them fails a test. */
const mishaps: string[] = [];

const inBrowser = base
  // biome-ignore lint/correctness/noEmptyPattern: Vitest reads a fixture's needs from this pattern.
  .extend('chromium', { scope: 'file', auto: true }, async ({}, { onCleanup }) => {
    browser = await chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] });
    onCleanup(() => browser.close());
  })
  .extend('noMishap', { auto: true }, ({ onTestFinished }) =>
    onTestFinished(async () => {
      await Promise.all(browser.contexts().map((context) => context.close()));
      expect(mishaps.splice(0)).toEqual([]);
    }),
  );
export const test = testWith('chromium', executablePath, inBrowser);

/** Opens an address in a browser profile of its own. */
export async function visit(address: string, options: BrowserContextOptions = {}) {
  const context = await browser.newContext({ locale: 'en-US', viewport: { width: 1280, height: 1000 }, ...options });
  context.setDefaultTimeout(PATIENCE_MS);
  const page = await context.newPage();
  page.on('pageerror', (error) => mishaps.push(error.message));
  page.on('console', (line) => /Content Security Policy|TrustedHTML/.test(line.text()) && mishaps.push(line.text()));
  page.on(
    'request',
    (request) => new URL(request.url()).origin === new URL(address).origin || mishaps.push(request.url()),
  );
  await page.goto(address);
  return page;
}

export async function openBoard(muster: Api & { url: string }, search = '', options?: BrowserContextOptions) {
  const { ticket } = (await muster.http('POST', '/v1/board/tickets')).body;
  const page = await visit(`${muster.url}/board/${search}#ticket=${ticket}`, options);
  await page.locator('main :is(.reading, .notice)').first().waitFor();
  return page;
}

export const eventually = <Value>(read: () => Promise<Value>) => expect.poll(read, { timeout: PATIENCE_MS });

export const names = (page: Page) => page.locator('.agent-link').allInnerTexts();

export const card = (page: Page, name: string) => page.getByRole('region', { name, exact: true });

export async function accessibilityFaults(page: Page) {
  if (await page.evaluate('!window.axe')) await page.evaluate(axe.source);
  const { violations } = await page.evaluate<axe.AxeResults>(`axe.run({ resultTypes: ['violations'] })`);
  return violations.flatMap(({ id, nodes }) =>
    nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`),
  );
}

export const overflowsSideways = (page: Page) =>
  page.evaluate(() => document.documentElement.scrollWidth > document.documentElement.clientWidth);

/** Wide in one scheme and narrow in the other, without loading the page again. */
export async function expectAccessible(page: Page, wide: 'light' | 'dark' = 'light') {
  const viewport = page.viewportSize();
  for (const [colorScheme, width] of [
    [wide, 1280],
    [wide === 'light' ? 'dark' : 'light', 360],
  ] as const) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 1400 });
    expect(await accessibilityFaults(page), colorScheme).toEqual([]);
    expect(await overflowsSideways(page), colorScheme).toBe(false);
  }
  await page.setViewportSize(viewport);
}
