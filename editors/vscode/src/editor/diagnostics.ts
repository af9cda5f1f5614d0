import { extname } from 'node:path';
import * as vscode from 'vscode';
import type { Diagnostic } from '../shared/extensions';
import { canonical, isFile, openDocument, pathForModel } from './paths';

const waitLimitMs = 1500;
/** Servers often report syntax first and types a moment later. */
const quietMs = 300;
const maxListed = 200;

/**
 * The language servers' errors. VS Code does not say which files a server covers, so that is learnt, for each
 * file extension, from the reports that arrive.
 */
export class Diagnostics implements vscode.Disposable {
  private readonly coversOpen = new Map<string, boolean>();
  private readonly coversClosed = new Set<string>();
  private readonly subscription = vscode.languages.onDidChangeDiagnostics(({ uris }) => {
    for (const uri of uris.filter(isFile)) {
      if (openDocument(uri.fsPath)) this.coversOpen.set(extname(uri.fsPath), true);
      else if (vscode.languages.getDiagnostics(uri).length > 0) this.coversClosed.add(extname(uri.fsPath));
    }
  });

  async errors(paths: string[], wait: boolean): Promise<Diagnostic[]> {
    const covered = wait ? paths.filter((path) => this.mayCover(path)) : [];
    if (covered.length > 0) await settled(covered);
    for (const path of covered) {
      if (!this.coversOpen.has(extname(path))) this.coversOpen.set(extname(path), false);
    }
    return paths.flatMap((path) =>
      vscode.languages
        .getDiagnostics(vscode.Uri.file(path))
        .filter(({ severity }) => severity === vscode.DiagnosticSeverity.Error)
        .map(({ range, message, source }) => ({ path, line: range.start.line + 1, message, source })),
    );
  }

  dispose(): void {
    this.subscription.dispose();
  }

  private mayCover(path: string): boolean {
    const document = openDocument(path);
    if (!document) return this.coversClosed.has(extname(path));
    return this.coversOpen.get(extname(path)) ?? !['plaintext', 'markdown'].includes(document.languageId);
  }
}

function settled(paths: string[]): Promise<void> {
  const wanted = new Set(paths.map(canonical));
  return new Promise((resolve) => {
    let quiet: NodeJS.Timeout | undefined;
    const limit = setTimeout(finish, waitLimitMs);
    const listener = vscode.languages.onDidChangeDiagnostics(({ uris }) => {
      if (!uris.some((uri) => wanted.has(uri.fsPath))) return;
      clearTimeout(quiet);
      quiet = setTimeout(finish, quietMs);
    });
    function finish() {
      clearTimeout(limit);
      clearTimeout(quiet);
      listener.dispose();
      resolve();
    }
  });
}

export function isProblem({ severity }: vscode.Diagnostic): boolean {
  return severity <= vscode.DiagnosticSeverity.Warning;
}

export function describeProblem(uri: vscode.Uri, { range, severity, message }: vscode.Diagnostic): string {
  const kind = severity === vscode.DiagnosticSeverity.Error ? 'error' : 'warning';
  return `${pathForModel(uri.fsPath)}:${range.start.line + 1}: ${kind}: ${message}`;
}

/** Lists what the Problems panel shows, errors first. */
export function describeProblems(): string {
  const problems = vscode.languages
    .getDiagnostics()
    .flatMap(([uri, found]) => (isFile(uri) ? found.filter(isProblem).map((problem) => ({ uri, problem })) : []))
    .sort((a, b) => a.problem.severity - b.problem.severity);
  const lines = problems.slice(0, maxListed).map(({ uri, problem }) => describeProblem(uri, problem));
  if (problems.length > maxListed) lines.push(`and ${problems.length - maxListed} more`);
  return lines.join('\n') || 'The editor reports no problems.';
}
