// Where hunks lie in the editor, whose lines count from 0.
import type { Hunk } from '../shared/extensions';

export function firstLine(hunk: Hunk): number {
  return hunk.newStart - 1;
}

/** A hunk that only removes lines is taken to be on the line after the gap. */
export function lastLine(hunk: Hunk): number {
  return firstLine(hunk) + Math.max(hunk.newLines, 1) - 1;
}

/** The line that stands for the hunk: a gap at the very end has no line after it. */
export function anchorLine(hunk: Hunk, lineCount: number): number {
  return Math.min(firstLine(hunk), lineCount - 1);
}

export function hunkAt(hunks: Hunk[], line: number, lineCount: number): Hunk | undefined {
  return hunks.find((hunk) => anchorLine(hunk, lineCount) <= line && line <= lastLine(hunk));
}

export function hunkBeyond(hunks: Hunk[], line: number, lineCount: number, step: 1 | -1): Hunk | undefined {
  return step > 0
    ? hunks.find((hunk) => anchorLine(hunk, lineCount) > line)
    : hunks.findLast((hunk) => lastLine(hunk) < line);
}
