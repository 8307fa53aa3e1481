/**
 * What a check takes from this machine: its share of memory, a scratch folder and worker processes.
 * It may depend on every module, but not on the commands in {@code fathom.cli}.
 */
package fathom.runner.local;
