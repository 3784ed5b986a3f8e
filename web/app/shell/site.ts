/** The one app is the moderators' console at /console, and the demo at /demo. */
export const isConsole = location.pathname.startsWith("/console");
