import type { Guard } from '../../guard.ts';

export const protectSecrets: Guard = () => ({});
