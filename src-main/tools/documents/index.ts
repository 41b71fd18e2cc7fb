import { createDocument } from './create-document.ts';
import { readDocument } from './read-document.ts';

export const documentTools = [readDocument, createDocument];
