import { useEffect, useLayoutEffect } from 'react';

const SAVE_AFTER_MS = 150;

/** What this step of the browser's history remembers of where the reader was. Back and reload keep it. */
export const recalled = <Spot>(): Spot | undefined => history.state?.spot;

const remember = (spot: unknown): void => history.replaceState({ spot }, '');

/** Remembers the reader's spot whenever scrolling comes to rest. */
export function useRememberedSpot(spotNow: () => unknown): void {
  useEffect(() => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    function scrolled(): void {
      clearTimeout(timer);
      timer = setTimeout(() => remember(spotNow()), SAVE_AFTER_MS);
    }
    addEventListener('scroll', scrolled);
    return () => {
      clearTimeout(timer);
      removeEventListener('scroll', scrolled);
    };
  }, [spotNow]);
}

const scrollNow = (): number => scrollY;

/** For a page whose content has come: it opens at the top, or where the reader left it. */
export function useKeptScroll(): void {
  useLayoutEffect(() => {
    const top = recalled<number>() ?? 0;
    // Parts of the page come later than others, so it may take a moment to grow that long.
    const growth = new ResizeObserver(() => {
      scrollTo(0, top);
      if (scrollY >= Math.floor(top)) growth.disconnect();
    });
    const giveUp = setTimeout(() => growth.disconnect(), 2000);
    growth.observe(document.body);
    return () => {
      clearTimeout(giveUp);
      growth.disconnect();
    };
  }, []);
  useRememberedSpot(scrollNow);
}
