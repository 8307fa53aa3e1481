/**
 * The client's end of a standing cluster: its API, and its credentials. Commands in this package's
 * care start quickly, so it loads neither Pekko nor the server.
 */
package fathom.runner.remote;
