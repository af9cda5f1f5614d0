import * as vscode from 'vscode';
import { registerCommands } from '../editor/commands';
import { openDocument } from '../editor/paths';
import type { Parts } from '../parts';
import { count, lineCounts, total } from '../shared/wording';
import { hunkAt } from './hunks';
import { InlineReview } from './inline';
import { goToHunk } from './navigate';
import type { Review, Verdict } from './review';

export function registerReview({ review, sessions }: Parts): vscode.Disposable {
  const inline = new InlineReview(review);

  /** The hunk that a lens names, or else the one at the cursor. */
  const target = (uri?: vscode.Uri, id?: string) => {
    const editor = vscode.window.activeTextEditor;
    const document = uri && id ? openDocument(uri.fsPath) : editor?.document;
    const hunks = document ? review.hunksOf(document) : [];
    const hunk = id
      ? hunks.find((found) => found.id === id)
      : editor && hunkAt(hunks, editor.selection.active.line, editor.document.lineCount);
    if (!document || !hunk) throw new Error('There is no pending change here.');
    return { document, hunk, selection: { path: document.uri.fsPath, hunks: [hunk.id] } };
  };
  const settleHunk = (verdict: Verdict) => async (uri?: vscode.Uri, id?: string) => {
    await review.settle(verdict, target(uri, id).selection);
    // From the keyboard, review is one key after another.
    if (!id) await goToHunk(review, 1);
  };
  const withFile = (action: (path: string) => Promise<void>) => async (uri?: vscode.Uri) => {
    const path = (uri ?? vscode.window.activeTextEditor?.document.uri)?.fsPath;
    if (path) await action(path);
  };

  return vscode.Disposable.from(
    inline,
    statusItem(review),
    sessions.onDidActivate(review.refresh),
    registerCommands({
      acceptHunk: settleHunk('accept'),
      rejectHunk: settleHunk('reject'),
      async rejectHunkWithReason(uri?: vscode.Uri, id?: string) {
        const { selection } = target(uri, id);
        const reason = await vscode.window.showInputBox({ title: 'Reject this change', prompt: 'Tell Hermes why.' });
        if (reason !== undefined) await review.settle('reject', { ...selection, reason });
      },
      toggleRemoved(uri?: vscode.Uri, id?: string) {
        const { document, hunk } = target(uri, id);
        if (hunk.oldLines > 0) inline.toggleRemoved(document, hunk);
      },
      acceptFile: withFile((path) => review.settle('accept', { path })),
      rejectFile: withFile((path) => review.settle('reject', { path })),
      reviewFile: withFile((path) => review.compareOne(path)),
      acceptAll: () => review.settle('accept', {}),
      rejectAll: () => review.settle('reject', {}),
      undoReject: () => review.undoReject(),
      reviewAll: () => review.compareAll(),
      nextHunk: () => goToHunk(review, 1),
      previousHunk: () => goToHunk(review, -1),
    }),
  );
}

function statusItem(review: Review): vscode.Disposable {
  const item = vscode.window.createStatusBarItem('hermes.pending', vscode.StatusBarAlignment.Left);
  item.name = 'Hermes Pending Changes';
  item.command = 'hermes.reviewAll';
  const listener = review.onDidList(() => {
    item.text = `$(diff-multiple) ${count(review.files.length, 'file')} to review`;
    item.tooltip = `Review what Hermes changed (${lineCounts(total(review.files))})`;
    if (review.files.length > 0) item.show();
    else item.hide();
  });
  return vscode.Disposable.from(item, listener);
}
