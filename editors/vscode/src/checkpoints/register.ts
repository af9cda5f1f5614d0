import * as vscode from 'vscode';
import { registerCommands } from '../editor/commands';
import type { Parts } from '../parts';
import type { TimelineNode } from './timeline';

export function registerCheckpoints({ sessions, timeline, restores }: Parts): vscode.Disposable {
  const showChat = () => vscode.commands.executeCommand('hermes.focus');
  return vscode.Disposable.from(
    vscode.window.createTreeView('hermes.timeline', { treeDataProvider: timeline }),
    sessions.onDidActivate(timeline.refresh),
    registerCommands({
      showCheckpoint: ({ turn, file }: TimelineNode) =>
        file ? timeline.openFile(turn, file.path) : timeline.openTurn(turn.id),
      async restore({ turn, file }: TimelineNode) {
        await showChat();
        await restores.preview(sessions.current(), { turnId: turn.id, ...(file && { path: file.path }) });
      },
      async redo() {
        await showChat();
        await restores.redo(sessions.current());
      },
    }),
  );
}
