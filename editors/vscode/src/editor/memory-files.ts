import * as vscode from 'vscode';

/** Files that exist only in memory, for the sides of a diff. */
export class MemoryFiles implements vscode.FileSystemProvider, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<vscode.FileChangeEvent[]>();
  readonly onDidChangeFile = this.changed.event;
  private readonly files = new Map<string, { data: Uint8Array; mtime: number }>();
  private readonly registration: vscode.Disposable;

  constructor(
    private readonly scheme: string,
    isReadonly: boolean,
  ) {
    this.registration = vscode.workspace.registerFileSystemProvider(scheme, this, {
      isReadonly,
      isCaseSensitive: true,
    });
  }

  /** Names a version of a file. The name keeps the path, so that the language is recognised. */
  uriOf(path: string, version: string): vscode.Uri {
    return vscode.Uri.file(path).with({ scheme: this.scheme, query: version });
  }

  put(path: string, version: string, text: string): vscode.Uri {
    const uri = this.uriOf(path, version);
    this.writeFile(uri, Buffer.from(text));
    return uri;
  }

  has(uri: vscode.Uri): boolean {
    return this.files.has(uri.toString());
  }

  stat(uri: vscode.Uri): vscode.FileStat {
    const { data, mtime } = this.find(uri);
    return { type: vscode.FileType.File, ctime: 0, mtime, size: data.length };
  }

  readFile(uri: vscode.Uri): Uint8Array {
    return this.find(uri).data;
  }

  writeFile(uri: vscode.Uri, data: Uint8Array): void {
    const old = this.files.get(uri.toString());
    if (old && Buffer.compare(old.data, data) === 0) return;
    this.files.set(uri.toString(), { data, mtime: Date.now() });
    this.changed.fire([{ type: vscode.FileChangeType.Changed, uri }]);
  }

  delete(uri: vscode.Uri): void {
    this.files.delete(uri.toString());
  }

  watch(): vscode.Disposable {
    return vscode.Disposable.from();
  }

  readDirectory(): [] {
    return [];
  }

  createDirectory(): void {
    // Folders are implied by the paths of files.
  }

  rename(uri: vscode.Uri): never {
    throw vscode.FileSystemError.NoPermissions(uri);
  }

  dispose(): void {
    this.registration.dispose();
  }

  private find(uri: vscode.Uri) {
    const file = this.files.get(uri.toString());
    if (!file) throw vscode.FileSystemError.FileNotFound(uri);
    return file;
  }
}
