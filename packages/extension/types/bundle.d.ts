// The server writes bundle.js when it unpacks the extension.

export const bundle: {
  build: string;
  commands: string[];
  events: string[];
  ports: number[];
  sources: string[];
  startScripts: { source: string; worldName?: string }[];
  world: string;
};
