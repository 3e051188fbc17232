/** What `muster connect` hands the plugin, in the file that loads it. */
export interface PluginSetup {
  /** The URL of the plugin's code. */
  plugin: string;
  /** The words that run the hook. A Lead that is no Pilot has none. */
  hook?: string[];
  wake?: boolean;
  /** Where the plugin writes down each conversation's usage, since OpenCode keeps no transcript as a file. */
  transcripts: string;
  /** These two are added to OpenCode's configuration as it starts. */
  mcp: Record<string, object>;
  permission: Record<string, 'allow' | 'ask' | 'deny'>;
}

/** OpenCode sets no such variable, so the plugin does. */
export const SESSION_VARIABLE = 'MUSTER_OPENCODE_SESSION';
