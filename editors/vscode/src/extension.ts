import * as vscode from 'vscode';
import { registerPanel } from './chat/panel';
import { registerCheckpoints } from './checkpoints/register';
import { registerCommands } from './editor/commands';
import { log } from './editor/log';
import { createParts } from './parts';
import { registerReview } from './review/register';
import type { Server } from './server/server';

let running: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const parts = createParts(context);
  const { server, sessions } = parts;
  running = server;
  context.subscriptions.push(
    log,
    registerPanel(parts, vscode.Uri.joinPath(context.extensionUri, 'dist')),
    registerReview(parts),
    registerCheckpoints(parts),
    registerCommands({
      showLog: () => log.show(),
      restart: () => server.restart(),
      openSettings: () => vscode.commands.executeCommand('workbench.action.openSettings', 'hermes.path'),
    }),
    server.onDidRestart((cause) => sessions.reopen(cause === 'crash')),
    vscode.workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration('hermes.path')) await server.restart();
    }),
    // A session's roots are fixed when it is loaded.
    vscode.workspace.onDidChangeWorkspaceFolders(() => server.restart()),
  );
  // Pending changes show in their files before the panel is opened, but only where Hermes has been used.
  if (sessions.canStart && sessions.wasUsedHere) setImmediate(() => sessions.current());
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}
