import { diffLines } from 'diff';

/** Replaces the characters from `start` up to `end` of the old text. */
export interface Replacement {
  start: number;
  end: number;
  text: string;
}

const diffLimitMs = 200;

/** Returns small replacements that turn one text into another, so that cursors and folds elsewhere stay put. */
export function replacements(before: string, after: string): Replacement[] {
  const changes = diffLines(before, after, { timeout: diffLimitMs });
  if (!changes) return [{ start: 0, end: before.length, text: after }];
  const result: Replacement[] = [];
  let offset = 0;
  for (const { added, removed, value } of changes) {
    const end = added ? offset : offset + value.length;
    if (added || removed) {
      const text = added ? value : '';
      const last = result.at(-1);
      if (last?.end === offset) Object.assign(last, { end, text: last.text + text });
      else result.push({ start: offset, end, text });
    }
    offset = end;
  }
  return result;
}
