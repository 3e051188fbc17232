export const thousands = (count: number): string => Math.round(count).toLocaleString('en');
export const plural = (count: number, noun: string): string => `${thousands(count)} ${noun}${count === 1 ? '' : 's'}`;
