import type { ListSessionsResponse } from '@agentclientprotocol/sdk';
import * as vscode from 'vscode';
import { roots } from '../editor/paths';
import type { Server } from '../server/server';
import type { FoundSession } from '../shared/extensions';
import type { Sessions } from './sessions';

/** Older sessions are found by searching. */
const maxListed = 200;

/** The stored sessions, from this editor or anywhere else. */
export class History {
  constructor(
    private readonly server: Server,
    private readonly sessions: Sessions,
  ) {}

  async find(query: string, everywhere: boolean): Promise<FoundSession[]> {
    const found = await Promise.all((everywhere ? [undefined] : roots()).map((cwd) => this.findIn(cwd, query)));
    const sessions = [...new Map(found.flat().map((session) => [session.sessionId, session])).values()];
    return query ? sessions : sessions.sort((a, b) => (b.updatedAt ?? '').localeCompare(a.updatedAt ?? ''));
  }

  async rename(sessionId: string, title: string): Promise<void> {
    await this.server.request('session/set_title', { sessionId, title });
    this.sessions.byId(sessionId)?.set({ title });
  }

  async delete({ sessionId, title }: FoundSession): Promise<void> {
    const detail = 'Its messages and checkpoints are deleted for good. Your files stay as they are.';
    const question = `Delete "${title ?? 'this chat'}"?`;
    if (!(await vscode.window.showWarningMessage(question, { modal: true, detail }, 'Delete'))) return;
    const open = this.sessions.byId(sessionId);
    await open?.prompts.stopAndWait();
    await this.server.request('session/delete', { sessionId });
    if (open) this.sessions.close(open);
  }

  private async findIn(cwd: string | undefined, query: string): Promise<FoundSession[]> {
    if (query) return (await this.server.call('sessions/search', { query, cwd })).sessions;
    const sessions: FoundSession[] = [];
    let cursor: string | null = null;
    do {
      const page: ListSessionsResponse = await this.server.request('session/list', { cwd: cwd ?? null, cursor });
      sessions.push(...page.sessions);
      cursor = page.nextCursor ?? null;
    } while (cursor && sessions.length < maxListed);
    return sessions;
  }
}
