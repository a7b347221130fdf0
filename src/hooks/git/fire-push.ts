import { judgesPushedCommit } from '../../config/config.ts';
import { isReview } from '../../config/reviews.ts';
import {
  findPushRemote,
  groupByPushedCommit,
  listPushedChanges,
  type PushedRef,
  parsePushedRefs,
} from '../../git/changes/pushed-changes.ts';
import { debug } from '../../system/debug.ts';
import type { HookResult } from '../run/context.ts';
import { comesAfter } from '../run/schedule/order.ts';
import { type EventRequest, fireEvent } from './fire-event.ts';

/** One firing of `pre-push`: some of its hooks, on some of the pushed refs. */
interface Round extends Pick<EventRequest, 'hooks' | 'stdin' | 'commit'> {
  refs: readonly PushedRef[];
}

/**
 * Fires `pre-push` with git's arguments and input. A hook that judges content runs once for each pushed commit, and so
 * not at all for a deletion. The others run once, and see the whole push.
 */
export async function firePush(request: Omit<EventRequest, 'content'>): Promise<HookResult[]> {
  const remote = findPushRemote(request.args);
  const results: HookResult[] = [];
  for (const { refs, ...round } of planPush(request, remote)) {
    const branch = refs.map(({ localRef }) => /^refs\/heads\/(.+)/.exec(localRef)?.[1]).find(Boolean);
    const listChanges = () => listPushedChanges(request.workspace.root, refs, remote);
    results.push(
      ...(await fireEvent({
        ...request,
        ...round,
        branch,
        earlier: results,
        content: { mode: 'pushed', listChanges },
      })),
    );
    if (results.some(({ status }) => status === 'cancelled')) break;
  }
  return results;
}

/** Reviews start first, one for each pushed commit, so that `open-findings` can wait for them. */
function planPush(request: Omit<EventRequest, 'content'>, remote: string | undefined): Round[] {
  const { reviews = [], others = [] } = Object.groupBy(request.hooks, (hook) =>
    isReview(hook) && hook.on.includes('pre-push') && !hook.predecessors ? 'reviews' : 'others',
  );
  const first = reviews.length > 0 ? planRounds({ ...request, hooks: reviews }, remote) : [];
  return [...first, ...planRounds({ ...request, hooks: others }, remote)];
}

function planRounds({ hooks, stdin, workspace }: Omit<EventRequest, 'content'>, remote: string | undefined): Round[] {
  const input = stdin?.toString() ?? '';
  const refs = parsePushedRefs(input);
  const onPush = hooks.filter((hook) => hook.on.includes('pre-push'));
  const ownJudges = onPush.filter((hook) => judgesPushedCommit(hook) || isReview(hook));
  // A hook that must come after one of those joins its rounds.
  const judges = onPush.filter((hook) => ownJudges.some((judge) => judge === hook || comesAfter(hook, judge)));
  const whole = { hooks: hooks.filter((hook) => !judges.includes(hook)), stdin, refs, commit: refs[0]?.localId };
  if (judges.length === 0) return [whole];

  const groups = [...groupByPushedCommit(workspace.root, refs, remote)];
  debug(`push: ${groups.length} commits to judge`);
  const [only, second] = groups;
  if (!only) return [{ ...whole, hooks: hooks.filter((hook) => !ownJudges.includes(hook)) }];
  if (!second) return [{ hooks, stdin, commit: only[0], refs: [...new Set([...only[1], ...refs])] }];

  // Each line of the input goes to the round of its commit, and one that has none to the first.
  const roundOf = new Map(groups.flatMap(([, own], index) => own.map(({ remoteRef }) => [remoteRef, index])));
  const lines = Map.groupBy(input.match(/.+\n/g) ?? [], (line) => roundOf.get(line.split(' ').at(-2) ?? '') ?? 0);
  return [
    whole,
    ...groups.map(([commit, own], index) => ({ hooks: judges, stdin: lines.get(index)?.join(''), refs: own, commit })),
  ];
}
