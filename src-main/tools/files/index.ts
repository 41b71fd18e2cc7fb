import { editFile } from './edit-file.ts';
import { findFiles } from './find-files.ts';
import { grep } from './grep.ts';
import { listDirectory } from './list-directory.ts';
import { readFile } from './read-file.ts';
import { writeFile } from './write-file.ts';

export const fileTools = [readFile, listDirectory, findFiles, grep, writeFile, editFile];
