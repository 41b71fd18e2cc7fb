import { codeOf, messageOf } from '#main/common/errors.ts';

/** The system's own messages name calls and internal paths, which help nobody. */
const CAUSES: Record<string, string> = {
  EACCES: 'the system denied permission',
  EPERM: 'the system does not permit that',
  ENOSPC: 'the disk is full',
  EDQUOT: 'the disk quota is used up',
  EROFS: 'the disk is read-only',
  ENAMETOOLONG: 'a name in the path is too long',
  ENOTDIR: 'a part of the path is a file, not a folder',
  ENOTEMPTY: 'a file appeared in it meanwhile, and was left',
  EEXIST: 'something appeared there meanwhile, and was left',
  EFBIG: 'the file would be larger than the system allows',
  ERR_WORKER_OUT_OF_MEMORY: 'it needed too much memory',
};

export function describeFailure(error: unknown, subject = 'The call'): string {
  const cause = CAUSES[codeOf(error) ?? ''];
  return cause ? `${subject}: ${cause}.` : messageOf(error);
}
