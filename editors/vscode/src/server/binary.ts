import { chmod, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import * as vscode from 'vscode';

const fileName = process.platform === 'win32' ? 'hermes-acp.exe' : 'hermes-acp';

/** Returns the program to start: the setting, else the bundled copy, else whatever PATH has. */
export async function findBinary(extensionPath: string): Promise<string> {
  const configured = vscode.workspace.getConfiguration('hermes').get('path', '').trim();
  if (configured) return configured.replace(/^~(?=[\\/])/, homedir);
  const bundled = join(extensionPath, 'bin', fileName);
  const found = await stat(bundled).catch(() => undefined);
  if (!found) return fileName;
  // A VSIX that was packed on Windows has no execute bits.
  if (process.platform !== 'win32' && !(found.mode & 0o100)) await chmod(bundled, 0o755);
  return bundled;
}
