import * as vscode from 'vscode';
import { anchorLine, hunkBeyond } from './hunks';
import type { Review } from './review';

/** Moves to the next or previous hunk, going on to other files and round from the last to the first. */
export async function goToHunk(review: Review, step: 1 | -1): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  if (editor) {
    const { document, selection } = editor;
    const hunk = hunkBeyond(review.hunksOf(document), selection.active.line, document.lineCount, step);
    if (hunk) {
      const position = new vscode.Position(anchorLine(hunk, document.lineCount), 0);
      editor.selection = new vscode.Selection(position, position);
      editor.revealRange(editor.selection, vscode.TextEditorRevealType.InCenterIfOutsideViewport);
      return;
    }
  }
  const paths = review.files.filter(({ withheld }) => !withheld).map(({ path }) => path);
  const here = paths.indexOf(editor?.document.uri.fsPath ?? '');
  const next = paths.at(here < 0 ? Math.min(step, 0) : (here + step) % paths.length);
  if (next) await review.open(next, step > 0 ? 0 : -1);
}
