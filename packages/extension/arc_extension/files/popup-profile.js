// The popup's field for this browser profile's name, by which ARC_MCP_PROFILE chooses it.

const field = /** @type {HTMLInputElement} */ (document.getElementById("profileName"));
const { name, profileName } = await chrome.storage.local.get({ name: "", profileName: "" });

field.value = String(profileName);
field.placeholder = String(name);
// At each key, because a popup that is closed gets no `change` event.
field.oninput = () => chrome.storage.local.set({ profileName: field.value.trim() });

export {};
