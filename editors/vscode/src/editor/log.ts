import * as vscode from 'vscode';
import { messageOf } from '../shared/wording';

export const log = vscode.window.createOutputChannel('Hermes', { log: true });

/** For background work, whose failure the user can do nothing about. */
export function logError(error: unknown): void {
  log.error(messageOf(error));
}
