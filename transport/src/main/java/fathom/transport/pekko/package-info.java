/**
 * How commands and reports travel between the nodes of a Pekko cluster. Both ends use this package.
 * It depends on {@code fathom.protocol}, Pekko and Jackson; a check in one process never loads it.
 */
package fathom.transport.pekko;
