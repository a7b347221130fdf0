import type { Guard } from '../../guard.ts';
import { judgeCommand } from './command/judge-command.ts';

export const protectWork: Guard = (call) => (call.event.event === 'pre-tool' ? judgeCommand(call) : {});
