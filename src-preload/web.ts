/** In the order in which `auto` tries them. */
export const SEARCH_PROVIDERS = [
  'brave',
  'tavily',
  'serpapi',
  'searxng',
  'perplexity',
  'duckduckgo',
] as const;

export type SearchProviderName = (typeof SEARCH_PROVIDERS)[number];

export interface SearchProviderView {
  name: SearchProviderName;
  title: string;
  /** What it cannot work without. */
  needs?: 'key' | 'address';
  /** Where that comes from, if it is there. A key itself never reaches the renderer. */
  from?: 'settings' | 'environment';
  /** The environment variable that can give it. */
  variable?: string;
  /** Whether `auto` tries it. */
  enabled: boolean;
  baseUrl?: string;
  maxResults: number;
}

export interface SearchView {
  choice: 'auto' | SearchProviderName;
  providers: SearchProviderView[];
}

/** A page that a call read or found. Both come from outside. */
export interface Source {
  title: string;
  url: string;
}
