import { randomUUID } from 'node:crypto';
import { basename } from 'node:path';
import * as vscode from 'vscode';
import { MemoryFiles } from './memory-files';

/** A side of a diff: a text, a live document, or nothing where the file does not exist. */
type Side = string | vscode.Uri | null | undefined;

export interface Comparison {
  path: string;
  before: Side;
  after: Side;
}

/** Opens diffs in the editor area. Only the user's own clicks lead here, so it may take the focus. */
export class Diffs implements vscode.Disposable {
  readonly versions = new MemoryFiles('hermes-version', true);
  readonly proposals = new MemoryFiles('hermes-proposal', false);

  async showOne(title: string, { path, before, after }: Comparison): Promise<void> {
    const sides = [before, after].map((side) => this.uriOf(path, side ?? ''));
    await vscode.commands.executeCommand('vscode.diff', ...sides, `${basename(path)} (${title})`);
  }

  async showMany(title: string, files: Comparison[]): Promise<void> {
    const entries = files.map(({ path, before, after }) => [
      vscode.Uri.file(path),
      this.uriOf(path, before),
      this.uriOf(path, after),
    ]);
    await vscode.commands.executeCommand('vscode.changes', title, entries);
  }

  dispose(): void {
    this.versions.dispose();
    this.proposals.dispose();
  }

  private uriOf(path: string, side: Side): vscode.Uri | undefined {
    return typeof side === 'string' ? this.versions.put(path, randomUUID(), side) : (side ?? undefined);
  }
}
