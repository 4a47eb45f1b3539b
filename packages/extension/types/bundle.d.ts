// The server writes bundle.js when it unpacks the extension.

export const bundle: {
  build: string;
  commands: string[];
  events: string[];
  ports: number[];
  /** How the user starts the server's program. */
  program: string;
  sources: string[];
  /** Empty unless `setup` unpacked the extension. */
  token: string;
  startScripts: { source: string; worldName?: string }[];
  world: string;
};
