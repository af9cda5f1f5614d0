import * as vscode from 'vscode';
import type { Hunk } from '../shared/extensions';
import { count } from '../shared/wording';
import { firstLine } from './hunks';

/** Shows a hunk's removed lines where they were. A comment thread is the only stable way to open space between lines. */
export class RemovedLines implements vscode.Disposable {
  private controller: vscode.CommentController | undefined;
  private readonly shown = new Map<string, { id: string; thread: vscode.CommentThread }>();

  isShown(uri: vscode.Uri, hunk: Hunk): boolean {
    return this.shown.has(keyOf(uri, hunk));
  }

  toggle(document: vscode.TextDocument, hunk: Hunk): void {
    const key = keyOf(document.uri, hunk);
    if (this.shown.has(key)) this.hide(key);
    else this.shown.set(key, { id: hunk.id, thread: this.createThread(document, hunk) });
  }

  /** Closes those whose hunks are no longer pending. */
  prune(hunksOf: (uri: vscode.Uri) => Hunk[]): void {
    for (const [key, { id, thread }] of this.shown) {
      if (!hunksOf(thread.uri).some((hunk) => hunk.id === id)) this.hide(key);
    }
  }

  dispose(): void {
    this.controller?.dispose();
  }

  private hide(key: string): void {
    this.shown.get(key)?.thread.dispose();
    this.shown.delete(key);
  }

  private createThread(document: vscode.TextDocument, hunk: Hunk): vscode.CommentThread {
    this.controller ??= vscode.comments.createCommentController('hermes.removed', 'Hermes');
    // A thread opens below its line.
    const line = Math.max(firstLine(hunk) - 1, 0);
    const thread = this.controller.createCommentThread(document.uri, new vscode.Range(line, 0, line, 0), []);
    thread.state = vscode.CommentThreadState.Resolved;
    thread.canReply = false;
    thread.label = `${count(hunk.oldLines, 'line')} removed`;
    thread.comments = [
      { author: { name: hunk.prompt || 'Hermes' }, body: removedText(hunk), mode: vscode.CommentMode.Preview },
    ];
    thread.collapsibleState = vscode.CommentThreadCollapsibleState.Expanded;
    return thread;
  }
}

export function removedText({ removed }: Hunk): vscode.MarkdownString {
  // With a sign in front, no line can close the fence.
  return new vscode.MarkdownString().appendCodeblock(removed.map((line) => `-${line}`).join('\n'), 'diff');
}

function keyOf(uri: vscode.Uri, hunk: Hunk): string {
  return `${hunk.id} ${uri.fsPath}`;
}
