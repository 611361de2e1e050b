import { type ReactNode, useState } from 'react';
import { common } from '../language/common.ts';

/** How many rows to ask for, and the card's last row, which asks for more once `count` has reached that. */
export function useGrowingLimit(step: number, most: number): [limit: number, moreRow: (count: number) => ReactNode] {
  const [limit, setLimit] = useState(step);
  const moreRow = (count: number) =>
    count >= limit && (
      <li className="card-more small muted">
        {limit >= most ? (
          common.onlyNewest(most)
        ) : (
          <button type="button" className="link" onClick={() => setLimit(Math.min(most, limit + step))}>
            {common.showOlder}
          </button>
        )}
      </li>
    );
  return [limit, moreRow];
}
