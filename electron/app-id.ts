/** Windows shows notifications only when the app and its installer's shortcut agree on this. */
export const APP_ID = 'app.mio.desktop';
