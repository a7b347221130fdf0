// git accepts any start of a long option that fits only one, such as `--no-veri`.
import { indexByName } from './programs.ts';

/** As `git <subcommand> --git-completion-helper-all` lists them. Each also has an opposite, with or without `no-`. */
const LONG_OPTIONS = indexByName({
  add:
    'dry-run verbose interactive patch edit force update renormalize intent-to-add all ignore-removal refresh ' +
    'ignore-errors ignore-missing sparse chmod warn-embedded-repo pathspec-from-file pathspec-file-nul no-dry-run',
  am:
    'interactive binary 3way quiet signoff utf8 keep keep-non-patch message-id keep-cr no-keep-cr scissors ' +
    'quoted-cr whitespace ignore-space-change ignore-whitespace directory exclude include patch-format reject ' +
    'resolvemsg continue resolved skip abort quit show-current-patch allow-empty committer-date-is-author-date ' +
    'ignore-date rerere-autoupdate gpg-sign empty rebasing',
  branch:
    'verbose quiet track set-upstream set-upstream-to unset-upstream color remotes contains no-contains with ' +
    'without abbrev all delete move copy list show-current create-reflog edit-description force merged no-merged ' +
    'column sort points-at ignore-case recurse-submodules format',
  checkout:
    'guess overlay quiet recurse-submodules progress merge conflict detach track force orphan overwrite-ignore ' +
    'ignore-other-worktrees ours theirs patch ignore-skip-worktree-bits pathspec-from-file pathspec-file-nul ' +
    'no-guess',
  'cherry-pick':
    'quit continue abort skip cleanup no-commit edit signoff mainline rerere-autoupdate strategy strategy-option ' +
    'gpg-sign ff allow-empty allow-empty-message keep-redundant-commits commit',
  clean: 'quiet dry-run force interactive exclude no-quiet',
  commit:
    'quiet verbose file author date message reedit-message reuse-message fixup squash reset-author trailer ' +
    'signoff template edit cleanup status gpg-sign all include interactive patch only no-verify dry-run short ' +
    'branch ahead-behind porcelain long null amend no-post-rewrite untracked-files pathspec-from-file ' +
    'pathspec-file-nul allow-empty allow-empty-message verify post-rewrite',
  config:
    'global system local worktree file blob get get-all get-regexp get-urlmatch replace-all add unset unset-all ' +
    'rename-section remove-section list fixed-value edit get-color get-colorbool type bool int bool-or-int ' +
    'bool-or-str path expiry-date null name-only includes show-origin show-scope default no-global',
  fetch:
    'verbose quiet all set-upstream append atomic upload-pack force multiple tags jobs prefetch prune prune-tags ' +
    'recurse-submodules dry-run write-fetch-head keep update-head-ok progress depth shallow-since shallow-exclude ' +
    'deepen unshallow refetch submodule-prefix recurse-submodules-default update-shallow refmap server-option ' +
    'ipv4 ipv6 negotiation-tip negotiate-only filter auto-maintenance auto-gc show-forced-updates ' +
    'write-commit-graph stdin no-verbose',
  gc: 'quiet prune cruft aggressive auto force keep-largest-pack no-quiet',
  merge:
    'stat summary log squash commit edit cleanup ff ff-only rerere-autoupdate verify-signatures strategy ' +
    'strategy-option message file into-name verbose quiet abort quit continue allow-unrelated-histories progress ' +
    'gpg-sign autostash overwrite-ignore signoff no-verify verify',
  pull:
    'verbose quiet progress recurse-submodules rebase stat summary log signoff squash commit edit cleanup ff ' +
    'ff-only verify verify-signatures autostash strategy strategy-option gpg-sign allow-unrelated-histories all ' +
    'append upload-pack force tags prune jobs dry-run keep depth shallow-since shallow-exclude deepen unshallow ' +
    'update-shallow refmap server-option ipv4 ipv6 negotiation-tip show-forced-updates set-upstream no-verbose',
  push:
    'verbose quiet repo all mirror delete tags dry-run porcelain force force-with-lease force-if-includes ' +
    'recurse-submodules thin receive-pack exec set-upstream progress prune no-verify follow-tags signed atomic ' +
    'push-option ipv4 ipv6 verify',
  rebase:
    'onto keep-base no-verify quiet verbose no-stat signoff committer-date-is-author-date reset-author-date ' +
    'ignore-date ignore-whitespace whitespace force-rebase no-ff continue skip abort quit edit-todo ' +
    'show-current-patch apply merge interactive preserve-merges rerere-autoupdate empty keep-empty autosquash ' +
    'update-refs gpg-sign autostash exec allow-empty-message rebase-merges fork-point strategy strategy-option ' +
    'root reschedule-failed-exec reapply-cherry-picks verify stat ff',
  reset:
    'quiet no-refresh mixed soft hard merge keep recurse-submodules patch intent-to-add pathspec-from-file ' +
    'pathspec-file-nul refresh',
  restore:
    'source staged worktree ignore-unmerged overlay quiet recurse-submodules progress merge conflict ours theirs ' +
    'patch ignore-skip-worktree-bits pathspec-from-file pathspec-file-nul no-source',
  revert:
    'quit continue abort skip cleanup no-commit edit signoff mainline rerere-autoupdate strategy strategy-option ' +
    'gpg-sign reference commit',
  rm: 'dry-run quiet cached force ignore-unmatch sparse pathspec-from-file pathspec-file-nul no-dry-run',
  switch:
    'create force-create guess discard-changes quiet recurse-submodules progress merge conflict detach track ' +
    'force orphan overwrite-ignore ignore-other-worktrees no-create',
  tag:
    'list delete verify annotate message file edit sign cleanup local-user force create-reflog column contains ' +
    'no-contains with without merged no-merged sort points-at format color ignore-case',
  stash:
    'keep-index staged patch quiet include-untracked all message pathspec-from-file pathspec-file-nul ' +
    'no-keep-index',
  worktree: 'force',
});

/** The word with its option spelt out, if it is short for just one of a git subcommand's. */
export function completeGitOption(subcommand: string, word: string): string {
  const [, start, value = ''] = /^--([\w-]+)(=.*)?$/s.exec(word) ?? [];
  if (start === undefined) return word;
  const fitting = (LONG_OPTIONS.get(subcommand)?.split(' ') ?? [])
    .flatMap((name) => [name, name.startsWith('no-') ? name.slice(3) : `no-${name}`])
    .filter((name) => name.startsWith(start));
  // Of `--force` and `--force-with-lease`, git takes `--forc` for neither. A newer git may have more to choose from.
  return new Set(fitting).size === 1 ? `--${fitting[0]}${value}` : word;
}
