import * as vscode from 'vscode';
import type { Server } from '../server/server';
import type { SetupChoice, SetupStatus } from '../shared/extensions';

/** Choosing a provider. The key passes through to the server, which stores it. */
export class Setup {
  /** Set while the form is shown. */
  status: SetupStatus | null = null;

  private readonly didChange = new vscode.EventEmitter<void>();
  readonly onDidChange = this.didChange.event;

  constructor(private readonly server: Server) {}

  async showIfNeeded(): Promise<void> {
    const status = await this.server.call('setup/status', {});
    this.set(status.ready ? null : status);
  }

  async show(): Promise<void> {
    this.set(await this.server.call('setup/status', {}));
  }

  async save(choice: SetupChoice): Promise<void> {
    await this.server.call('setup/save', choice);
    this.close();
  }

  close(): void {
    this.set(null);
  }

  private set(status: SetupStatus | null): void {
    this.status = status;
    this.didChange.fire();
  }
}
