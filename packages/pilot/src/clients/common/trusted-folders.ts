import { dirname } from 'node:path';
import type { Diagnosis } from './client.ts';
import { parseCommentedSettings } from './json-settings.ts';

export const isWithin = (folder: string, parent: string): boolean =>
  `${folder}/`.startsWith(`${parent.replace(/\/+$/, '')}/`);

/** Reads a `trustedFolders.json`, in which the longest rule that covers a folder decides. */
export function isTrustedIn(file: string, folder: string): boolean {
  const [rule] = Object.entries(parseCommentedSettings(file))
    .filter(([path, level]) => isWithin(folder, level === 'TRUST_PARENT' ? dirname(path) : path))
    .sort(([a], [b]) => b.length - a.length);
  return rule !== undefined && rule[1] !== 'DO_NOT_TRUST';
}

export const folderTrust = (trusted: boolean, folder: string, executable: string): Diagnosis =>
  trusted
    ? { ok: true, detail: 'The hooks are trusted.' }
    : {
        ok: false,
        detail: `${folder} is not trusted yet, so its hooks do not run.`,
        remedy: `Start \`${executable}\` there and trust the folder.`,
      };

export const switchedOff = (file: string, setting: string): Diagnosis => ({
  ok: false,
  detail: `${file} sets ${setting}.`,
  remedy: 'Remove that setting.',
});
