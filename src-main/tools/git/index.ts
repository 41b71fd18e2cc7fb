import { gitAdd } from './git-add.ts';
import { gitBranch } from './git-branch.ts';
import { gitCheckout } from './git-checkout.ts';
import { gitClone } from './git-clone.ts';
import { gitCommit } from './git-commit.ts';
import { gitDiff } from './git-diff.ts';
import { gitLog } from './git-log.ts';
import { gitShow } from './git-show.ts';
import { gitStatus } from './git-status.ts';

export const gitTools = [
  gitStatus,
  gitDiff,
  gitLog,
  gitShow,
  gitBranch,
  gitAdd,
  gitCommit,
  gitCheckout,
  gitClone,
];
