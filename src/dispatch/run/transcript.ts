import { createLineRenderer } from '../../jobs/render-lines.ts';
import { addUsage } from '../../jobs/usage.ts';
import type { AgentReport, ProviderDispatch, Usage } from '../../providers/contracts/dispatch.ts';
import { debug } from '../../system/debug.ts';
import { MiB } from '../../system/limits.ts';
import { createOutputBuffer } from '../../system/process/output-buffer.ts';
import { flattenText } from '../../system/text.ts';

type Log = (content: string | Buffer) => void;

export interface Conclusion {
  answer: string;
  /** The answer is in the log already. */
  isLogged: boolean;
  sessionId?: string;
  error?: string;
  usage?: Usage;
}

export interface Transcript {
  /** Takes the agent's stdout. */
  append(chunk: Buffer): void;
  end(): Conclusion;
}

/** Logs what the agent does in words, and finds its final answer. `giveUp` is called when waiting is of no use. */
export function createTranscript(readEvent: ProviderDispatch['readEvent'], log: Log, giveUp: () => void): Transcript {
  return readEvent ? followEvents(readEvent, log, giveUp) : followText(log);
}

function followText(log: Log): Transcript {
  const text = createOutputBuffer(32 * MiB);
  return {
    append(chunk) {
      text.append(chunk);
      log(chunk);
    },
    end: () => ({ answer: text.text(), isLogged: true }),
  };
}

function followEvents(readEvent: (event: unknown) => AgentReport, log: Log, giveUp: () => void): Transcript {
  const conclusion: Conclusion = { answer: '', isLogged: true };
  // A message is held back until something follows it, so that the last one can end the log, once.
  const release = (): string[] => {
    const held = conclusion.isLogged ? [] : [conclusion.answer];
    conclusion.isLogged = true;
    return held;
  };
  let wasRefused = false;
  let refusal: string | undefined;
  let hasAnswered = false;
  const render = (report: AgentReport): string[] => {
    const { sessionId, fragment, steps = [], error, refusedLogin, usage } = report;
    const message = hasAnswered && !report.isStructured ? undefined : report.message;
    hasAnswered ||= report.isAskedAgain === true && !conclusion.isLogged;
    if (usage) conclusion.usage = addUsage(report.isTotal ? undefined : conclusion.usage, ...usage);
    // Give up at the second refused login in a row. After the first, an agent renews its token.
    if (refusedLogin && wasRefused) {
      refusal = refusedLogin;
      debug('dispatch: the login was refused twice in a row, so the agent is stopped');
      giveUp();
    }
    if (message || steps.length > 0) wasRefused = refusedLogin !== undefined;
    const lines: string[] = [];
    if (sessionId && sessionId !== conclusion.sessionId) lines.push(`[session ${sessionId}]`);
    conclusion.sessionId = sessionId ?? conclusion.sessionId;
    conclusion.error = refusal ?? error ?? conclusion.error;
    if (message && message !== conclusion.answer) lines.push(...release());
    if (message) Object.assign(conclusion, { answer: message, isLogged: false });
    if (fragment) {
      Object.assign(conclusion, { answer: (conclusion.isLogged ? '' : conclusion.answer) + fragment, isLogged: false });
    }
    if (steps.length > 0) lines.push(...release(), ...steps.map((step) => `› ${flattenText(step, 200)}`));
    return lines;
  };
  const lines = createLineRenderer((line) => {
    try {
      return render(readEvent(JSON.parse(line))).join('\n') || undefined;
    } catch {
      // What is not an event of a known shape is shown as it came.
      return line;
    }
  }, log);
  return {
    append: lines.append,
    end() {
      lines.end();
      return conclusion;
    },
  };
}
