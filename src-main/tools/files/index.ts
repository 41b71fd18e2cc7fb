import { artifactWrite } from './artifact-write.ts';
import { copyPath } from './copy-path.ts';
import { deletePath } from './delete-path.ts';
import { editFile } from './edit-file.ts';
import { findFiles } from './find-files.ts';
import { grep } from './grep.ts';
import { listDirectory } from './list-directory.ts';
import { makeDirectory } from './make-directory.ts';
import { movePath } from './move-path.ts';
import { readFile } from './read-file.ts';
import { writeFile } from './write-file.ts';

export const fileTools = [
  readFile,
  listDirectory,
  findFiles,
  grep,
  writeFile,
  editFile,
  movePath,
  copyPath,
  deletePath,
  makeDirectory,
  artifactWrite,
];
