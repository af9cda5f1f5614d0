import * as vscode from 'vscode';
import { messageOf } from '../shared/wording';

/** Registers each handler as the command `hermes.<name>`. */
export function registerCommands(handlers: Record<string, (...args: never[]) => unknown>): vscode.Disposable {
  const registrations = Object.entries(handlers).map(([name, handler]) =>
    vscode.commands.registerCommand(`hermes.${name}`, async (...args: never[]) => {
      try {
        await handler(...args);
      } catch (error) {
        showError(error);
      }
    }),
  );
  return vscode.Disposable.from(...registrations);
}

export function showError(error: unknown): void {
  void vscode.window.showErrorMessage(inert(messageOf(error)), 'Show Log').then((choice) => {
    if (choice) void vscode.commands.executeCommand('hermes.showLog');
  });
}

/** A notification turns `[text](command:…)` into a link, which a file name or a model must not be able to add. */
export function inert(text: string): string {
  return text.replaceAll('](', '] (');
}

export function setContext(name: string, value: unknown): void {
  void vscode.commands.executeCommand('setContext', `hermes.${name}`, value);
}
