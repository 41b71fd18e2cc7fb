// The part of pdfmake that is used. Its published types would put the DOM into the main process's.
declare module 'pdfmake' {
  /** A node of a document definition. */
  export type Content = Record<string, unknown>;

  interface Definition extends Content {
    content: Content[];
    footer(page: number, total: number): Content;
  }

  const pdfmake: {
    setFonts(families: Record<string, Record<string, string>>): void;
    setUrlAccessPolicy(allows: (url: string) => boolean): void;
    setLocalAccessPolicy(allows: (path: string) => boolean): void;
    createPdf(definition: Definition): { getBuffer(): Promise<Buffer> };
  };
  export default pdfmake;
}
