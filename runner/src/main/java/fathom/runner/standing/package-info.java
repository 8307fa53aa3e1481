/**
 * The two processes of a standing cluster, put together from the other modules. It may depend on
 * every module, but not on the commands in {@code fathom.cli}.
 */
package fathom.runner.standing;
