/**
 * {@code fathom ui}: a standing cluster's pages. They are drawn in the browser, by the scripts
 * among this package's resources, starting at {@code main.js}. The browser never holds the user's
 * credentials: this package calls the coordinator for it.
 */
package fathom.runner.ui;
