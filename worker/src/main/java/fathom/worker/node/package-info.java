/**
 * Makes a worker a member of a Pekko cluster: commands come in and reports go out. It depends on
 * {@code fathom.protocol} and Pekko, and knows nothing of how a command is carried out.
 */
package fathom.worker.node;
