import * as vscode from 'vscode';
import type { Hunk } from '../shared/extensions';
import { anchorLine, firstLine, lastLine } from './hunks';

const longestHint = 80;
const color = (id: string) => new vscode.ThemeColor(id);

/** Colours the pending lines of an editor, and hints at what they replaced. */
export class Marks implements vscode.Disposable {
  private readonly added = vscode.window.createTextEditorDecorationType({
    isWholeLine: true,
    backgroundColor: color('diffEditor.insertedLineBackground'),
    // High-contrast themes have no background colours.
    borderColor: color('editorGutter.addedBackground'),
    borderStyle: 'solid',
    borderWidth: '0 0 0 2px',
    overviewRulerColor: color('editorOverviewRuler.addedForeground'),
    overviewRulerLane: vscode.OverviewRulerLane.Left,
  });
  private readonly removed = vscode.window.createTextEditorDecorationType({
    isWholeLine: true,
    borderColor: color('editorGutter.deletedBackground'),
    borderStyle: 'solid',
    borderWidth: '1px 0 0 0',
    overviewRulerColor: color('editorOverviewRuler.deletedForeground'),
    overviewRulerLane: vscode.OverviewRulerLane.Left,
  });
  private readonly hint = vscode.window.createTextEditorDecorationType({
    after: {
      margin: '0 0 0 3ch',
      color: color('editorGhostText.foreground'),
      backgroundColor: color('diffEditor.removedLineBackground'),
      textDecoration: 'line-through',
    },
  });

  draw(editor: vscode.TextEditor, all: Hunk[]): void {
    // A diff editor has no column, and colours its own lines.
    const hunks = editor.viewColumn === undefined ? [] : all;
    const { document } = editor;
    const anchor = (hunk: Hunk) => document.lineAt(anchorLine(hunk, document.lineCount)).range;
    const adding = hunks.filter((hunk) => hunk.newLines > 0);
    const removing = hunks.filter((hunk) => hunk.oldLines > 0);
    editor.setDecorations(
      this.added,
      adding.map((hunk) => new vscode.Range(firstLine(hunk), 0, lastLine(hunk), 0)),
    );
    editor.setDecorations(this.removed, removing.map(anchor));
    editor.setDecorations(
      this.hint,
      removing.map((hunk) => ({
        range: new vscode.Range(anchor(hunk).end, anchor(hunk).end),
        renderOptions: { after: { contentText: hintOf(hunk) } },
      })),
    );
  }

  dispose(): void {
    for (const type of [this.added, this.removed, this.hint]) type.dispose();
  }
}

function hintOf({ removed }: Hunk): string {
  const line = removed.find((text) => text.trim())?.trim() ?? '';
  return line.slice(0, longestHint) + (removed.length > 1 || line.length > longestHint ? ' …' : '');
}
