import type { Errand } from '../contracts/relay.ts';
import type { Notification } from './app-server.ts';

type Turn = NonNullable<NonNullable<Notification['params']>['turn']>;

export interface TurnWatch {
  observe(notification: Notification): void;
  /** Takes the pending response to `turn/start`, and returns that turn once it has ended. */
  follow(response: Promise<{ turn: Turn }>): Promise<Turn>;
}

/**
 * Picks our turn out of the server's notifications. Subagents share the connection, and a message left in Codex's queue
 * starts a turn of its own on resume.
 */
export function watchTurns(errand: Errand): TurnWatch {
  const completed = new Map<string, Turn>();
  let onStart: ((turn: Turn) => void) | undefined;
  let onEnd: (() => void) | undefined;
  return {
    observe({ method, params }) {
      if (params?.threadId !== errand.target.id || !params.turn) return;
      if (method === 'turn/started') onStart?.(params.turn);
      if (method !== 'turn/completed') return;
      completed.set(params.turn.id, params.turn);
      onEnd?.();
    },
    async follow(response) {
      const announced = new Promise<Turn>((resolve) => {
        onStart = resolve;
      });
      const answered = response.then(({ turn }) => turn);
      let { id } = await Promise.race([answered, announced]);
      errand.advance('started', { turnId: id });
      // The response has the last word on which turn is ours.
      const corrected = answered.then((turn) => {
        id = turn.id;
        errand.advance('started', { turnId: id });
      });
      return new Promise<Turn>((resolve, reject) => {
        onEnd = () => completed.has(id) && resolve(completed.get(id) as Turn);
        corrected.then(onEnd, reject);
        onEnd();
      });
    },
  };
}
