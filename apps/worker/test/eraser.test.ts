import { Eraser } from '@muster/worker';
import { expect, test } from 'vitest';

test('the eraser takes the longest text first, and leaves a cut text its marker', () => {
  const eraser = new Eraser(['secret', 'secret-and-more', '🔑🔑🔑🔑']);
  expect(eraser.erase('a secret-and-more b secret 🔑🔑🔑🔑')).toBe('a [redacted] b [redacted] [redacted]');
  expect(new Eraser(['123456789']).erase('a 1234567…[+123456789 chars]')).toBe('a [redacted]…[+123456789 chars]');
  expect(new Eraser(['123456789']).erase('a 1234567')).toBe('a 1234567');
});
