// Creates the namespace that all scripts share. Each language's interface.js adds its translations as `words`.
"use strict";

globalThis.aswritten = {
  /** Translates a message. It must be a literal, so that `make messages` and the build can find it. */
  say(message, { context, ...values } = {}) {
    const translated = aswritten.words[context ? `${context}\x04${message}` : message] ?? message;
    return translated.replace(/\{(\w+)\}/g, (_, name) => values[name]);
  },
};
