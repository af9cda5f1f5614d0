import { readFile } from 'node:fs/promises';
import * as vscode from 'vscode';
import { isFile, openDocument, statOf } from './paths';
import { replacements } from './text-edits';

/** The editor's documents, as the server reads and writes them. */
export class Buffers implements vscode.Disposable {
  private readonly versionRead = new WeakMap<vscode.TextDocument, number>();
  private readonly saving = new Set<vscode.TextDocument>();
  private readonly subscription: vscode.Disposable;

  constructor(userSaved: (path: string) => void) {
    this.subscription = vscode.workspace.onDidSaveTextDocument((document) => {
      if (isFile(document.uri) && !this.saving.has(document)) userSaved(document.uri.fsPath);
    });
  }

  unsaved(): string[] {
    return vscode.workspace.textDocuments.filter((d) => d.isDirty && isFile(d.uri)).map((d) => d.uri.fsPath);
  }

  /** Gives nothing for a file that is closed or about to be reloaded: the disk is the truth there. */
  async read(path: string): Promise<string | undefined> {
    const document = openDocument(path);
    if (!document || (!document.isDirty && (await isStale(document)))) return undefined;
    this.versionRead.set(document, document.version);
    return document.getText();
  }

  /** Changes the document without showing it, and saves it so that commands see the change. */
  async write(path: string, text: string): Promise<void> {
    const uri = vscode.Uri.file(path);
    if (!openDocument(path)?.isDirty && !(await statOf(uri))) {
      await vscode.workspace.fs.writeFile(uri, Buffer.from(text));
      return;
    }
    const document = openDocument(path) ?? (await vscode.workspace.openTextDocument(uri));
    // The text was worked out from the last read, so it lacks any keystroke since. VS Code makes the same
    // check for a keystroke that is still on its way here.
    const typedSince = (this.versionRead.get(document) ?? document.version) !== document.version;
    if (typedSince || !(await vscode.workspace.applyEdit(editTo(document, text)))) {
      throw new Error('The user typed in this file just now, or it is read-only. Read it and try again.');
    }
    this.saving.add(document);
    try {
      // A failed save leaves the buffer unsaved, which the server notices and reports.
      await document.save();
    } finally {
      this.saving.delete(document);
      this.versionRead.delete(document);
    }
  }

  dispose(): void {
    this.subscription.dispose();
  }
}

async function isStale(document: vscode.TextDocument): Promise<boolean> {
  const onDisk = await diskText(document).catch(() => undefined);
  return !document.isDirty && (onDisk === undefined || withEndingsOf(document, onDisk) !== document.getText());
}

async function diskText({ uri, encoding }: vscode.TextDocument): Promise<string> {
  const bytes = await readFile(uri.fsPath);
  // VS Code's decoder is a round trip to the window, which may be on another machine.
  return encoding === 'utf8' ? bytes.toString() : vscode.workspace.decode(bytes, { encoding });
}

function withEndingsOf(document: vscode.TextDocument, text: string): string {
  return text.replace(/\r\n?|\n/g, document.eol === vscode.EndOfLine.CRLF ? '\r\n' : '\n');
}

function editTo(document: vscode.TextDocument, wanted: string): vscode.WorkspaceEdit {
  const edit = new vscode.WorkspaceEdit();
  for (const { start, end, text } of replacements(document.getText(), withEndingsOf(document, wanted))) {
    edit.replace(document.uri, new vscode.Range(document.positionAt(start), document.positionAt(end)), text);
  }
  return edit;
}
