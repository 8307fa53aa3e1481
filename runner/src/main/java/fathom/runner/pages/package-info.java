/**
 * The loopback server behind the commands that open pages in a browser. A command gives {@link
 * fathom.runner.pages.PageServer} its routes, and keeps its {@code index.html}, scripts and styles
 * as resources of its own package.
 *
 * <p>Every page can also load {@code theme.css}, {@code icon.svg}, {@code dom.js}, which builds
 * elements so that text stays text, and {@code request.js}, which calls the routes.
 */
package fathom.runner.pages;
