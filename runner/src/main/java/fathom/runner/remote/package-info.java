/**
 * The client of a standing cluster. Its commands must start quickly, so it loads neither Pekko nor
 * the server.
 */
package fathom.runner.remote;
