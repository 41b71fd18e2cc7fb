import { httpFetch } from './http-fetch.ts';
import { webFetch } from './web-fetch.ts';
import { webSearch } from './web-search.ts';
import { wikipediaSearch } from './wikipedia-search.ts';

export const webTools = [webSearch, webFetch, httpFetch, wikipediaSearch];
