// What the browser keeps between visits. Where storage is blocked or full, the page still works.

function storage(kind) {
  return {
    get(key) {
      try {
        return JSON.parse(window[kind].getItem(`upcard.${key}`));
      } catch {
        return null;
      }
    },
    set(key, value) {
      try {
        window[kind].setItem(`upcard.${key}`, JSON.stringify(value));
      } catch {
        // The value is simply forgotten when the page is reloaded.
      }
    },
  };
}

/** Shared by all of this browser's tabs, and kept when it closes. */
export const forBrowser = storage("localStorage");

/** Kept over a reload, but only for this tab. */
export const forTab = storage("sessionStorage");
