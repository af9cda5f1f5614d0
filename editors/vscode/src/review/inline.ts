import * as vscode from 'vscode';
import { setContext } from '../editor/commands';
import { openDocument } from '../editor/paths';
import type { Hunk } from '../shared/extensions';
import { count } from '../shared/wording';
import { anchorLine, hunkAt } from './hunks';
import { Marks } from './marks';
import { RemovedLines, removedText } from './removed-lines';
import type { Review } from './review';

/** Draws pending hunks in the files themselves, with their buttons. */
export class InlineReview implements vscode.CodeLensProvider, vscode.HoverProvider, vscode.Disposable {
  private readonly lensesChanged = new vscode.EventEmitter<void>();
  readonly onDidChangeCodeLenses = this.lensesChanged.event;
  private readonly marks = new Marks();
  private readonly removed = new RemovedLines();
  private readonly subscriptions: vscode.Disposable;

  constructor(private readonly review: Review) {
    this.subscriptions = vscode.Disposable.from(
      this.marks,
      this.removed,
      vscode.languages.registerCodeLensProvider({ scheme: 'file' }, this),
      vscode.languages.registerHoverProvider({ scheme: 'file' }, this),
      review.onDidChangeHunks(() => this.redraw()),
      vscode.window.onDidChangeVisibleTextEditors(() => this.draw()),
      vscode.window.onDidChangeActiveTextEditor(() => this.draw()),
      vscode.workspace.onDidOpenTextDocument((document) => review.touch(document)),
      vscode.workspace.onDidChangeTextDocument(({ document }) => review.touch(document)),
    );
  }

  provideCodeLenses(document: vscode.TextDocument): vscode.CodeLens[] {
    return this.review.hunksOf(document).flatMap((hunk) => {
      const line = anchorLine(hunk, document.lineCount);
      const lens = (title: string, command: string, tooltip: string) =>
        new vscode.CodeLens(new vscode.Range(line, 0, line, 0), {
          title,
          tooltip,
          command: `hermes.${command}`,
          arguments: [document.uri, hunk.id],
        });
      const lenses = [
        lens('$(check)\u00a0Accept', 'acceptHunk', `Keep this change, made for: ${hunk.prompt}`),
        lens('$(discard)\u00a0Reject', 'rejectHunk', 'Take this change back'),
        lens('Reject with reason…', 'rejectHunkWithReason', 'Take this change back, and tell Hermes why'),
      ];
      if (hunk.oldLines === 0) return lenses;
      const verb = this.removed.isShown(document.uri, hunk) ? 'Hide' : 'Show';
      return [...lenses, lens(`${verb} ${count(hunk.oldLines, 'removed line')}`, 'toggleRemoved', '')];
    });
  }

  provideHover(document: vscode.TextDocument, { line, character }: vscode.Position): vscode.Hover | undefined {
    const hunk = hunkAt(this.review.hunksOf(document), line, document.lineCount);
    const overHint = character === document.lineAt(line).text.length;
    return hunk?.oldLines && overHint ? new vscode.Hover(removedText(hunk)) : undefined;
  }

  toggleRemoved(document: vscode.TextDocument, hunk: Hunk): void {
    this.removed.toggle(document, hunk);
    this.lensesChanged.fire();
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private redraw(): void {
    this.draw();
    this.removed.prune((uri) => {
      const document = openDocument(uri.fsPath);
      return document ? this.review.hunksOf(document) : [];
    });
    this.lensesChanged.fire();
  }

  private draw(): void {
    for (const editor of vscode.window.visibleTextEditors)
      this.marks.draw(editor, this.review.hunksOf(editor.document));
    const active = vscode.window.activeTextEditor;
    setContext('reviewing', active !== undefined && this.review.hunksOf(active.document).length > 0);
  }
}
