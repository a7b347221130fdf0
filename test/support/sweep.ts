import { inject } from 'vitest';

/**
 * For a `*.sweep.test.ts` file, which runs in two projects: gives `whole` under `npm run test:sweeps`, and `quick`,
 * a representative part, under `npm test`.
 */
export const sweep = ({ whole, quick }) => (inject('isWholeSweep') ? whole : quick);
