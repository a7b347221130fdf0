import type { Guard } from '../../guard.ts';

export const protectWork: Guard = () => ({});
