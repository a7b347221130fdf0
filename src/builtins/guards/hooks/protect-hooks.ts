import type { Guard } from '../../guard.ts';

export const protectHooks: Guard = () => ({});
