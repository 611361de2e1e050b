import { z } from 'zod';
import type { Sentence } from './message.ts';

export const PERIODS = ['5h', '24h', '7d', '30d', 'all'] as const;
export type Period = (typeof PERIODS)[number];

export const periodField = () => z.enum(PERIODS).default('all');
export const nameField = () => z.string().trim().min(1).max(200);
export const textField = () => z.string().trim().min(1).max(100_000);
export const limitField = (usual: number, most: number) => z.number().int().min(1).max(most).default(usual);

/** A note, turn or fix, quoted as evidence. */
export interface Quotation {
  id: string;
  type: 'note' | 'turn' | 'fix';
  /** A note's kind, else the type. */
  kind: string;
  content: Sentence;
  host: string | null;
  timestamp: string;
}
