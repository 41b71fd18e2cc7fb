// Types for your editor. Sluice supplies the module itself when the plugin runs.
declare module 'sluice/plugin' {
  export interface Context {
    /** The folder that the chat works in. */
    workspace: string;
    /** Aborts on Stop or at the timeout, shortly before the process is ended. */
    signal: AbortSignal;
    /** Shows the user a line while the call runs. */
    progress: (text: string) => void;
  }

  export type Output = string | number | boolean | object | null | undefined;

  export interface Tool<Args> {
    /** Text goes to the model as it is, and anything else as JSON. Throw to fail. */
    run(args: Args, context: Context): Output | Promise<Output>;
  }

  export function defineTool<Args extends object = Record<string, unknown>>(tool: Tool<Args>): Tool<Args>;
}
