import type { ContentBlock } from '@agentclientprotocol/sdk';
import type { Chip } from '../shared/items';

export interface Attachment {
  chip: Chip;
  block: ContentBlock;
  /** The `@name` that stands for it in the text, if it was added that way. */
  mention?: string;
}

export interface Message {
  text: string;
  attachments: Attachment[];
}

/** Puts each attachment where the text mentions it, and the others at the end. */
export function toBlocks({ text, attachments }: Message): ContentBlock[] {
  const placed = attachments
    .map(({ block, mention = '' }) => ({ block, length: mention.length, at: findMention(text, mention) }))
    .sort((a, b) => a.at - b.at);
  const blocks: ContentBlock[] = [];
  let offset = 0;
  for (const { block, at, length } of placed) {
    if (at > offset) blocks.push({ type: 'text', text: text.slice(offset, at) });
    blocks.push(block);
    offset = Math.max(offset, at + length);
  }
  if (offset < text.length) blocks.push({ type: 'text', text: text.slice(offset) });
  return blocks;
}

/** Returns where the mention stands as a whole word, or else the end of the text. */
function findMention(text: string, mention: string): number {
  for (let at = mention ? text.indexOf(mention) : -1; at >= 0; at = text.indexOf(mention, at + 1)) {
    if (!/^\.?[\w/-]/.test(text.slice(at + mention.length))) return at;
  }
  return text.length;
}
