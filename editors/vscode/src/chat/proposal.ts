import type { Diff } from '@agentclientprotocol/sdk';
import * as vscode from 'vscode';
import type { Diffs } from '../editor/diffs';

/** An edit that awaits approval. The user can change its new text in a diff editor. */
export class Proposal {
  private readonly listener: vscode.Disposable;

  constructor(
    private readonly id: string,
    private readonly files: Diff[],
    private readonly diffs: Diffs,
    altered: () => void,
  ) {
    this.listener = vscode.workspace.onDidChangeTextDocument(({ document }) => {
      if (this.owns(document.uri)) altered();
    });
  }

  async open(path: string): Promise<void> {
    const file = this.files.find((diff) => diff.path === path);
    if (!file) return;
    const { proposals } = this.diffs;
    const after = proposals.uriOf(path, this.id);
    if (!proposals.has(after)) proposals.put(path, this.id, file.newText);
    await this.diffs.showOne('proposed, editable', { path, before: file.oldText, after });
  }

  /** The files as the user has them now, saved or not. */
  current(): Diff[] {
    return this.files.map((file) => ({ ...file, newText: this.textOf(file.path) ?? file.newText }));
  }

  alterations(): Record<string, string> {
    const altered = this.current().filter((file, index) => file.newText !== this.files[index]?.newText);
    return Object.fromEntries(altered.map((file) => [file.path, file.newText]));
  }

  async close(): Promise<void> {
    this.listener.dispose();
    // Saved first, or closing would ask whether to.
    for (const document of vscode.workspace.textDocuments) {
      if (document.isDirty && this.owns(document.uri)) await document.save();
    }
    const tabs = vscode.window.tabGroups.all
      .flatMap((group) => group.tabs)
      .filter(({ input }) => input instanceof vscode.TabInputTextDiff && this.owns(input.modified));
    if (tabs.length > 0) await vscode.window.tabGroups.close(tabs, true);
    for (const { path } of this.files) this.diffs.proposals.delete(this.diffs.proposals.uriOf(path, this.id));
  }

  private owns(uri: vscode.Uri): boolean {
    return uri.query === this.id && this.diffs.proposals.has(uri);
  }

  private textOf(path: string): string | undefined {
    const { proposals } = this.diffs;
    const uri = proposals.uriOf(path, this.id);
    if (!proposals.has(uri)) return undefined;
    const document = vscode.workspace.textDocuments.find((open) => open.uri.toString() === uri.toString());
    return document?.getText() ?? Buffer.from(proposals.readFile(uri)).toString();
  }
}
