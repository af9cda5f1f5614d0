/** Spells out the characters that could make a command or a diff read as something that it is not. */
export function visible(text: string): string {
  return text.replace(
    /[^\P{Cc}\t\n]|[\p{Bidi_Control}\u200b\u2028\u2029\ufeff]/gu,
    (character) => `⟨U+${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}⟩`,
  );
}
