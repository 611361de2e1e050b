import { z } from 'zod';
import { HOST_NAMES, toHostName } from './host-names.ts';

export const hostField = () =>
  z.preprocess((word) => (typeof word === 'string' && toHostName(word)) || word, z.enum(HOST_NAMES));
