import type {
  AgentRequestMethod,
  AgentRequestParamsByMethod,
  AgentRequestResponsesByMethod,
} from '@agentclientprotocol/sdk';
import * as vscode from 'vscode';
import type { GlobalMethods } from '../shared/extensions';
import { messageOf } from '../shared/wording';
import { findBinary } from './binary';
import type { Client } from './client';
import type { Connection } from './connection';

const maxCrashes = 3;
const crashWindowMs = 60_000;

/** The hermes-acp process. It starts with the first request, and again after a crash. */
export class Server {
  /** Why the server is not running and will not start by itself. */
  failure: string | undefined;

  private readonly failureChanged = new vscode.EventEmitter<void>();
  readonly onDidChangeFailure = this.failureChanged.event;
  private readonly restarted = new vscode.EventEmitter<'crash' | 'request'>();
  /** Every session is gone, and must be loaded again. */
  readonly onDidRestart = this.restarted.event;

  private connection: Promise<Connection> | undefined;
  private crashes: number[] = [];

  constructor(
    private readonly extensionPath: string,
    private readonly client: () => Client,
    private readonly log: vscode.LogOutputChannel,
  ) {}

  async request<M extends AgentRequestMethod>(
    method: M,
    params: AgentRequestParamsByMethod[M],
  ): Promise<AgentRequestResponsesByMethod[M]> {
    return (await this.connect()).agent.request<AgentRequestResponsesByMethod[M]>(method, params);
  }

  async call<M extends keyof GlobalMethods>(method: M, params: GlobalMethods[M][0]): Promise<GlobalMethods[M][1]> {
    return this.extension(method, params);
  }

  async extension<Result>(method: string, params: object): Promise<Result> {
    return (await this.connect()).agent.request<Result>(`_hermes/${method}`, params);
  }

  /** Tells a running server. One that is not running has no need to know. */
  notify(method: string, params: object): void {
    this.connection?.then(({ agent }) => agent.notify(method, params)).catch(() => undefined);
  }

  async restart(): Promise<void> {
    await this.stop();
    this.crashes = [];
    this.setFailure(undefined);
    this.restarted.fire('request');
  }

  async stop(): Promise<void> {
    const stopping = this.connection;
    this.connection = undefined;
    await (await stopping?.catch(() => undefined))?.close();
  }

  private connect(): Promise<Connection> {
    if (this.failure) return Promise.reject(new Error(this.failure));
    if (this.connection) return this.connection;
    const starting = (this.connection = this.start());
    starting
      .then(({ ended }) => ended)
      .then(
        () => {
          if (this.connection === starting) this.crashed();
        },
        (error: unknown) => {
          if (this.connection === starting) this.setFailure(messageOf(error));
        },
      );
    return starting;
  }

  private async start(): Promise<Connection> {
    if (!vscode.workspace.isTrusted) throw new Error('Hermes runs only in a trusted workspace.');
    const [{ connect }, binary] = await Promise.all([import('./connection.js'), findBinary(this.extensionPath)]);
    return connect(binary, this.client(), this.log);
  }

  private crashed(): void {
    this.connection = undefined;
    this.crashes = [...this.crashes.filter((time) => Date.now() - time < crashWindowMs), Date.now()];
    if (this.crashes.length < maxCrashes) this.restarted.fire('crash');
    else this.setFailure(`hermes-acp stopped ${maxCrashes} times within a minute. The log may say why.`);
  }

  private setFailure(failure: string | undefined): void {
    if (failure) this.log.error(failure);
    this.failure = failure;
    this.failureChanged.fire();
  }
}
