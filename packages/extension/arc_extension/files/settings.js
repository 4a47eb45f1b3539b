// @ts-nocheck
// What the user has chosen in the popup. No message from a server can change it.

/**
 * @typedef {object} Settings
 * @property {string} token
 * @property {string} profileName
 * @property {boolean} enabled
 * @property {boolean} scripts
 * @property {boolean} everywhere whether every site is allowed, whatever `sites` holds
 * @property {string[]} sites
 * @property {number} idleSeconds
 */

/** @type {Settings} */
const DEFAULTS = {
  token: "",
  profileName: "",
  enabled: true,
  scripts: true,
  everywhere: true,
  sites: [],
  idleSeconds: 60,
};

/**
 * @param {(settings: Settings) => void} changed called after each change
 * @returns {Promise<Settings>} an object that stays current
 */
export async function followSettings(changed) {
  const settings = {};
  let loaded = false;
  // Before the first read, so that no change falls between the two.
  chrome.storage.local.onChanged.addListener((changes) => {
    for (const name of Object.keys(DEFAULTS)) {
      if (name in changes) settings[name] = changes[name].newValue ?? DEFAULTS[name];
    }
    if (loaded) changed(settings);
  });
  Object.assign(settings, { ...(await chrome.storage.local.get(DEFAULTS)), ...settings });
  loaded = true;
  return settings;
}

/**
 * @param {chrome.storage.StorageArea} area
 * @returns {Promise<string>} a random name that lasts as long as what is stored there
 */
export async function nameIn(area) {
  const { name } = await area.get({ name: crypto.randomUUID().slice(0, 6) });
  await area.set({ name });
  return name;
}

/**
 * Each token is taken only once, so that Unpair lasts.
 * @param {string} token the one that the extension was unpacked with, if any
 */
export async function adoptToken(token) {
  const { adopted } = await chrome.storage.local.get({ adopted: "" });
  if (token && token !== adopted) await chrome.storage.local.set({ token, adopted: token });
}
