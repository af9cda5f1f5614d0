import type { UsageUpdate } from '@agentclientprotocol/sdk';

const nearlyFull = 85;

/** How full the model's context is, and what the session has cost. */
export function Meter({ usage: { used, size, cost } }: { usage: UsageUpdate }) {
  const tokens = (amount: number) => amount.toLocaleString('en', { notation: 'compact' });
  const percent = Math.min(100, Math.round((100 * used) / size));
  const price = cost?.amount.toLocaleString('en', {
    style: 'currency',
    currency: cost.currency,
    maximumFractionDigits: cost.amount < 0.1 ? 3 : 2,
  });
  const context = size > 0 ? `${tokens(used)} of ${tokens(size)} tokens` : `${tokens(used)} tokens`;
  const label = `Context: ${context}${price ? `. Cost: ${price}` : ''}`;
  return (
    <span
      class={size > 0 && percent >= nearlyFull ? 'meter full' : 'meter'}
      role="img"
      aria-label={label}
      title={label}
    >
      {size > 0 && (
        <svg viewBox="0 0 16 16">
          <circle cx="8" cy="8" r="6" opacity="0.3" />
          <circle cx="8" cy="8" r="6" pathLength="100" stroke-dasharray={`${percent} 100`} />
        </svg>
      )}
      {size > 0 ? `${percent}%` : tokens(used)}
      {price && ` · ${price}`}
    </span>
  );
}
