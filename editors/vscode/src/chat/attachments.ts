import { basename, extname } from 'node:path';
import * as vscode from 'vscode';
import { openDocument } from '../editor/paths';
import type { Chip } from '../shared/items';
import { maxAttachmentBytes, tooLarge } from '../shared/limits';
import type { Attachment } from './message';

/** A larger file is attached as a link, and the model reads the parts that it needs. */
const maxEmbeddedBytes = 100_000;

const imageTypes: Record<string, string | undefined> = {
  '.png': 'image/png',
  '.jpg': 'image/jpeg',
  '.jpeg': 'image/jpeg',
  '.gif': 'image/gif',
  '.webp': 'image/webp',
};

export function textAttachment(chip: Chip, uri: string, text: string): Attachment {
  return { chip, block: { type: 'resource', resource: { uri, text } } };
}

function linkAttachment(uri: vscode.Uri, icon: string): Attachment {
  const label = basename(uri.fsPath);
  return {
    chip: { label, icon, path: uri.fsPath },
    block: { type: 'resource_link', uri: uri.toString(), name: label },
  };
}

export function rangeChip({ uri }: vscode.TextDocument, range: vscode.Range): Chip {
  const name = basename(uri.fsPath);
  if (range.isEmpty) return { label: name, icon: 'file', path: uri.fsPath };
  return { label: `${name}:${lineSpan(range)}`, icon: 'selection', path: uri.fsPath, line: range.start.line + 1 };
}

/** Attaches exactly the characters of the range, or a link to the file if it is empty. */
export function rangeAttachment(document: vscode.TextDocument, range: vscode.Range): Attachment {
  if (range.isEmpty) return linkAttachment(document.uri, 'file');
  const uri = `${document.uri.toString()}#L${lineSpan(range)}`;
  return textAttachment(rangeChip(document, range), uri, document.getText(range));
}

function lineSpan({ start, end }: vscode.Range): string {
  // A selection of whole lines ends at the start of the next one.
  const last = end.character === 0 ? end.line : end.line + 1;
  return last > start.line + 1 ? `${start.line + 1}-${last}` : `${start.line + 1}`;
}

export async function fileAttachment(uri: vscode.Uri): Promise<Attachment> {
  const { type, size } = await vscode.workspace.fs.stat(uri);
  if (type & vscode.FileType.Directory) return linkAttachment(uri, 'folder');
  const link = linkAttachment(uri, 'file');
  const image = imageTypes[extname(uri.fsPath).toLowerCase()];
  if (size > (image ? maxAttachmentBytes : maxEmbeddedBytes)) return link;
  const document = openDocument(uri.fsPath);
  if (document) return textAttachment(link.chip, uri.toString(), document.getText());
  const blob = Buffer.from(await vscode.workspace.fs.readFile(uri)).toString('base64');
  if (image) return dataAttachment(link.chip.label, image, blob);
  return { chip: link.chip, block: { type: 'resource', resource: { uri: uri.toString(), blob } } };
}

/** Attaches a pasted or dropped file, which has no path on the server's machine. */
export function dataAttachment(label: string, mimeType: string, data: string): Attachment {
  if (Buffer.byteLength(data, 'base64') > maxAttachmentBytes) throw new Error(tooLarge(label));
  if (Object.values(imageTypes).includes(mimeType)) {
    const chip = { label, icon: 'file-media', image: `data:${mimeType};base64,${data}` };
    return { chip, block: { type: 'image', mimeType, data } };
  }
  const resource = { uri: `attachment:${encodeURIComponent(label)}`, blob: data };
  return { chip: { label, icon: 'file' }, block: { type: 'resource', resource } };
}
