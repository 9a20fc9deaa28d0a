// What the browser keeps. Where storage is blocked or full, the page works and forgets.

function memory(storage) {
  return {
    get(key) {
      try {
        return JSON.parse(window[storage].getItem(`upcard.${key}`));
      } catch {
        return null;
      }
    },
    set(key, value) {
      try {
        window[storage].setItem(`upcard.${key}`, JSON.stringify(value));
      } catch {
        // Nothing is lost but the way back after a reload.
      }
    },
  };
}

export const browser = memory("localStorage");
export const tab = memory("sessionStorage");
