import { maxAttachmentBytes, tooLarge } from '../../shared/limits';
import { act, ask } from '../host';

/** Attaches what was pasted or dropped, and reports whether there was anything. Plain text is left to the input. */
export function attachTransfer(transfer: DataTransfer | null, failed: (error: unknown) => void): boolean {
  if (!transfer) return false;
  // VS Code puts only the first of several files in the standard list.
  const list = transfer.getData('application/vnd.code.uri-list') || transfer.getData('text/uri-list');
  const uris = list.split(/\r?\n/).filter((uri) => /^(file|vscode-remote):/.test(uri));
  const files = [...transfer.files];
  if (files.length > 0) for (const file of files) attachFile(file).catch(failed);
  else if (uris.length > 0) act('attachUris', uris);
  return files.length + uris.length > 0;
}

async function attachFile(file: File): Promise<void> {
  if (file.size > maxAttachmentBytes) throw new Error(tooLarge(file.name));
  const url = await new Promise<string>((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as string);
    reader.onerror = () => reject(new Error(`${file.name} could not be read. Use @ to attach a folder.`));
    reader.readAsDataURL(file);
  });
  await ask('attachData', file.name, file.type, url.slice(url.lastIndexOf(',') + 1));
}
