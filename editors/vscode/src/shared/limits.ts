/** The largest file that can be pasted or dropped. */
export const maxAttachmentBytes = 10 * 1024 * 1024;

export function tooLarge(name: string): string {
  return `${name} is larger than ${maxAttachmentBytes / 1024 / 1024} MB. Put it in the workspace and name it instead.`;
}
