import { isAbsolute, resolve, sep } from 'node:path';
import * as vscode from 'vscode';

export function roots(): string[] {
  return (vscode.workspace.workspaceFolders ?? []).filter(({ uri }) => isFile(uri)).map(({ uri }) => uri.fsPath);
}

export function isFile(uri: vscode.Uri): boolean {
  return uri.scheme === 'file';
}

/** Spells a path as VS Code does, which on Windows lowers the drive letter. */
export function canonical(path: string): string {
  return vscode.Uri.file(path).fsPath;
}

export function labelOf(path: string): string {
  return vscode.workspace.asRelativePath(path);
}

/** The model works in the first root, and would not find a label that starts with a root's name. */
export function pathForModel(path: string): string {
  const [first] = roots();
  return first && path.startsWith(first + sep) ? path.slice(first.length + 1) : path;
}

export function openDocument(path: string): vscode.TextDocument | undefined {
  const wanted = canonical(path);
  return vscode.workspace.textDocuments.find(({ uri }) => isFile(uri) && uri.fsPath === wanted);
}

export function statOf(uri: vscode.Uri): Thenable<vscode.FileStat | undefined> {
  return vscode.workspace.fs.stat(uri).then(undefined, () => undefined);
}

/** Opens a web address, or a path that is absolute or relative to any root. */
export async function openTarget(target: string, line?: number): Promise<void> {
  if (/^(https?|mailto):/i.test(target)) {
    await vscode.env.openExternal(vscode.Uri.parse(target));
    return;
  }
  for (const path of isAbsolute(target) ? [target] : roots().map((root) => resolve(root, target))) {
    const uri = vscode.Uri.file(path);
    const found = await statOf(uri);
    if (!found) continue;
    if (found.type & vscode.FileType.Directory) await vscode.commands.executeCommand('revealInExplorer', uri);
    else await reveal(uri, line ? line - 1 : undefined);
    return;
  }
  // Models often give a file's name without its folder.
  await vscode.commands.executeCommand('workbench.action.quickOpen', `./${target}${line ? `:${line}` : ''}`);
}

export async function reveal(uri: vscode.Uri, line?: number): Promise<void> {
  const selection = line === undefined ? undefined : new vscode.Range(line, 0, line, 0);
  await vscode.commands.executeCommand('vscode.open', uri, { selection });
}
