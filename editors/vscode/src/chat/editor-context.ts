import * as vscode from 'vscode';
import { registerCommands } from '../editor/commands';
import { describeProblem, isProblem } from '../editor/diagnostics';
import { isFile } from '../editor/paths';
import { fileAttachment, rangeAttachment } from './attachments';
import type { Sessions } from './sessions';
import type { ChatView } from './view';

const linesAroundProblem = 5;

/** The editor whose file and selection go along with a message. */
export function contextEditor(): vscode.TextEditor | undefined {
  const editor = vscode.window.activeTextEditor;
  return editor && isFile(editor.document.uri) ? editor : undefined;
}

/** "Add to Hermes" and "Fix with Hermes". */
export function registerEditorContext(sessions: Sessions, view: ChatView): vscode.Disposable {
  return vscode.Disposable.from(
    registerCommands({
      async addSelection() {
        const editor = contextEditor();
        if (!editor) return;
        const { document, selection } = editor;
        const added = selection.isEmpty ? await fileAttachment(document.uri) : rangeAttachment(document, selection);
        sessions.current().composer.attach(added);
        await view.show();
      },
      async addFiles(clicked: vscode.Uri, selected: unknown) {
        const uris = Array.isArray(selected) ? (selected as vscode.Uri[]) : [clicked];
        sessions.current().composer.attach(...(await Promise.all(uris.map(fileAttachment))));
        await view.show();
      },
      async fix(document: vscode.TextDocument, problems: vscode.Diagnostic[]) {
        const { start, end } = problems.map(({ range }) => range).reduce((a, b) => a.union(b));
        const around = new vscode.Range(
          Math.max(0, start.line - linesAroundProblem),
          0,
          end.line + linesAroundProblem + 1,
          0,
        );
        sessions.current().prompts.send({
          text: ['Fix this:', ...problems.map((problem) => describeProblem(document.uri, problem))].join('\n'),
          attachments: [rangeAttachment(document, document.validateRange(around))],
        });
        await view.show();
      },
    }),
    vscode.languages.registerCodeActionsProvider(
      { scheme: 'file' },
      { provideCodeActions: quickFixes },
      { providedCodeActionKinds: [vscode.CodeActionKind.QuickFix] },
    ),
    vscode.window.onDidChangeActiveTextEditor(view.refresh),
    vscode.window.onDidChangeTextEditorSelection(view.refresh),
  );
}

function quickFixes(document: vscode.TextDocument, _: vscode.Range, context: vscode.CodeActionContext) {
  const problems = context.diagnostics.filter(isProblem);
  if (problems.length === 0) return [];
  const action = new vscode.CodeAction('Fix with Hermes', vscode.CodeActionKind.QuickFix);
  action.diagnostics = problems;
  action.command = { title: action.title, command: 'hermes.fix', arguments: [document, problems] };
  return [action];
}
